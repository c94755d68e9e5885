package limits

import (
	"cmp"
	"context"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/predicate"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const (
	// MaxRecountOrders bounds the time for which a new or lower limit holds its vouchers' locks.
	MaxRecountOrders = 50_000
	recountChunkRows = 2000
)

// Counted is the SQL for "this order uses up an allowance", given the name or alias of the orders table.
func Counted(table string) string {
	return table + ".slot IS NOT NULL AND " + table + ".source <> 'GRANT'"
}

// recountAll gives new slots to all the live orders of locked vouchers.
func recountAll(ctx context.Context, db *database.DB, tx *ent.Tx, vouchers []*ent.Voucher) error {
	live := 0
	for _, v := range vouchers {
		live += v.Pending + v.Confirmed + v.Redeemed
	}
	if live > MaxRecountOrders {
		return domain.NewError(domain.InvalidState, "limits.tooManyToCount", "Count", live, "Max", MaxRecountOrders).
			At("perBuyerLimit")
	}
	// The two conditions are those of the index that lists a voucher's orders.
	listed := order.And(database.Literal("version > 0"), order.StatusIn(domain.Pending, domain.Confirmed, domain.Redeemed))
	return recount(ctx, db, tx, vouchers, listed)
}

// countedOrder is as much of an order as its slots need.
type countedOrder struct {
	ID        int64     `sql:"id"`
	VoucherID int64     `sql:"voucher_id"`
	BuyerID   string    `sql:"buyer_id"`
	CreatedAt time.Time `sql:"created_at"`
}

// recount gives new slots to some live orders of locked vouchers, oldest first. Someone who holds more than a limit
// allows keeps it all, in slots past the limit.
func recount(ctx context.Context, db *database.DB, tx *ent.Tx, vouchers []*ent.Voucher, where predicate.Order) error {
	if len(vouchers) == 0 {
		return nil
	}
	ids, byID := make([]int64, len(vouchers)), map[int64]*ent.Voucher{}
	for i, v := range vouchers {
		ids[i], byID[v.ID] = v.ID, v
	}
	var orders []countedOrder
	err := tx.Order.Query().Where(database.In(order.FieldVoucherID, ids), where, database.Literal(Counted(order.Table))).
		Select(order.FieldID, order.FieldVoucherID, order.FieldBuyerID, order.FieldCreatedAt).Scan(ctx, &orders)
	if err != nil {
		return err
	}
	slices.SortFunc(orders, func(a, b countedOrder) int { return cmp.Compare(a.ID, b.ID) })
	var old Book
	for _, o := range orders {
		old.released = append(old.released, o.ID)
	}
	if err := old.SaveReleased(ctx, tx); err != nil {
		return err
	}
	for chunk := range slices.Chunk(orders, recountChunkRows) {
		var book Book
		for _, o := range chunk {
			book.Want(byID[o.VoucherID], Person(byID[o.VoucherID], o.BuyerID))
		}
		if err := book.Load(ctx, db, tx.Client()); err != nil {
			return err
		}
		for _, o := range chunk {
			book.Take(byID[o.VoucherID], &ent.Order{ID: o.ID, BuyerID: o.BuyerID, CreatedAt: o.CreatedAt}).Recounted = true
		}
		if err := db.Apply(ctx, tx, book.Taken()); IsClash(err) {
			return domain.Outage(err) // Another campaign of the series has just sold to one of these buyers.
		} else if err != nil {
			return err
		}
	}
	return nil
}
