package designs

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const (
	consumerBatch = 2000
	// consumerPause makes batches large, and so cheap, since no buyer waits for them.
	consumerPause = 20 * time.Millisecond
)

// orderTable writes as the product does: one statement for a batch.
var orderTable = database.Table[*ent.Order]{Name: order.Table, Columns: []database.Column[*ent.Order]{
	{Name: order.FieldID, Cell: func(o *ent.Order) any { return &o.ID }},
	{Name: order.FieldVoucherID, Cell: func(o *ent.Order) any { return &o.VoucherID }},
	{Name: order.FieldBuyerID, Cell: func(o *ent.Order) any { return &o.BuyerID }},
	{Name: order.FieldIdempotencyKey, Cell: func(o *ent.Order) any { return o.IdempotencyKey }},
	{Name: order.FieldSlot, Cell: func(o *ent.Order) any { return o.Slot }},
	{Name: order.FieldStatus, Cell: func(o *ent.Order) any { return (*string)(&o.Status) }},
	{Name: order.FieldSource, Cell: func(o *ent.Order) any { return (*string)(&o.Source) }},
	{Name: order.FieldTitle, Cell: func(o *ent.Order) any { return &o.Title }},
	{Name: order.FieldPriceMinor, Cell: func(o *ent.Order) any { return &o.PriceMinor }},
	{Name: order.FieldCurrency, Cell: func(o *ent.Order) any { return &o.Currency }},
	{Name: order.FieldCreatedAt, Cell: func(o *ent.Order) any { return &o.CreatedAt }},
	{Name: order.FieldHeldUntil, Cell: func(o *ent.Order) any { return o.HeldUntil }},
	{Name: order.FieldRefundDue, Cell: func(o *ent.Order) any { return &o.RefundDue }},
	{Name: order.FieldVersion, Cell: func(o *ent.Order) any { return &o.Version }},
}}

// consume moves the stream's orders to the database.
func (r *rival) consume(ctx context.Context) {
	for last := "0"; ctx.Err() == nil; {
		messages, err := r.Redis.XRangeN(ctx, stream, "("+last, "+", consumerBatch).Result()
		if err == nil && len(messages) > 0 {
			if err = r.store(ctx, messages); err == nil {
				last = messages[len(messages)-1].ID
				err = r.Redis.XTrimMinIDApprox(ctx, stream, last, 0).Err()
			}
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			r.Config.Log.Error("the rival's consumer failed", "error", err)
		}
		if len(messages) < consumerBatch {
			time.Sleep(consumerPause)
		}
	}
}

func (r *rival) store(ctx context.Context, messages []redis.XMessage) error {
	now, slot := r.Clock.Now(), 1
	orders, sold := make([]*ent.Order, len(messages)), map[int64]int{}
	for i, message := range messages {
		fields := strings.SplitN(message.Values["o"].(string), " ", 4)
		number, _ := strconv.ParseInt(fields[0], 10, 64)
		voucherID, _ := strconv.ParseInt(fields[1], 10, 64)
		v, err := r.offer(ctx, voucherID)
		if err != nil {
			return err
		}
		sold[voucherID]++
		orders[i] = &ent.Order{
			ID: number, VoucherID: voucherID, BuyerID: fields[2], IdempotencyKey: &fields[3], Slot: &slot, Status: domain.Pending,
			Source: domain.FromPurchase, Title: v.Title, PriceMinor: v.PriceMinor, Currency: v.Currency, CreatedAt: now,
			HeldUntil: new(heldUntil(v.Voucher, now)), Version: 1,
		}
	}
	return r.DB.SaleTx(ctx, func(tx *ent.Tx) error {
		for id, n := range sold {
			if err := tx.Voucher.UpdateOneID(id).AddRemaining(-n).AddPending(n).Exec(ctx); err != nil {
				return err
			}
		}
		_, err := orderTable.Insert(ctx, r.DB, tx, orders)
		return err
	})
}
