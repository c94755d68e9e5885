package orders_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/catalog"
	"doorbuster/internal/domain"
	"doorbuster/internal/merchants"
	"doorbuster/internal/store/database"
)

// The campaigns of a stored history, oldest first. The one merchant has the vouchers of the old and the wide one.
const (
	tinyCampaign int64 = iota + 1
	oldCampaign
	wideCampaign
	newCampaign

	merchant     int64 = 1
	tinyOrders         = 100
	wideVouchers       = 100
	firstID            = 1 << 53
)

var opening = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// stored is an order, with what the filters look at.
type stored struct {
	id, voucher, campaign int64
	buyer, reference      string
	status                domain.OrderStatus
	refundDue             bool
	paidAt, redeemedAt    *time.Time
}

// moment is the time of the ith of n orders: they are spread over 1,000 hours.
func moment(i, n int) time.Time {
	return opening.Add(time.Duration(i) * (1000 * time.Hour / time.Duration(n))).Truncate(time.Microsecond)
}

// nth makes the ith of n orders. What is rare is also old, which is the worst case for a list that starts at the newest.
func nth(i, n int) *stored {
	o := &stored{id: firstID + int64(i), buyer: fmt.Sprint("buyer-", i), status: domain.Confirmed}
	switch {
	case i < tinyOrders:
		o.campaign, o.voucher, o.buyer = tinyCampaign, 1, fmt.Sprint("regular-", i%3)
		o.status = []domain.OrderStatus{domain.Cancelled, domain.Expired, domain.Redeemed, domain.Confirmed}[i%4]
		o.refundDue = i%8 < 2
	case i < n/2:
		if o.campaign, o.voucher = oldCampaign, 2; i%2 == 0 {
			o.status = domain.Redeemed
		}
	case i < n*3/4:
		o.campaign, o.voucher = wideCampaign, int64(3+i%wideVouchers)
	default:
		if o.campaign, o.voucher = newCampaign, 3+wideVouchers; i%2 == 0 {
			o.status = domain.Pending
		}
	}
	// Batches share an instant, and orders are paid and redeemed out of turn.
	if o.status != domain.Pending {
		o.reference = fmt.Sprint("pay-", i)
	}
	if o.status != domain.Pending && o.status != domain.Expired {
		o.paidAt = new(moment((i+i*7%20)/8*8, n))
	}
	if o.status == domain.Redeemed {
		o.redeemedAt = new(moment((i+40-i*3%16)/8*8, n))
	}
	return o
}

// store writes n orders straight into the tables, with their payments and their vouchers' counters.
func store(t testing.TB, db *database.DB, n int) {
	t.Helper()
	const chunkRows = 2000
	ctx := t.Context()
	storeCatalogue(t, db)
	for from := 0; from < n; from += chunkRows {
		var rows []*stored
		for i := from; i < min(n, from+chunkRows); i++ {
			rows = append(rows, nth(i, n))
		}
		require.NoError(t, db.Tx(ctx, func(tx *ent.Tx) error {
			if _, err := orderTable.Insert(ctx, db, tx, rows); err != nil {
				return err
			}
			_, err := paymentTable.Insert(ctx, db, tx, slices.DeleteFunc(rows, func(o *stored) bool { return o.reference == "" }))
			return err
		}))
	}
	counts := map[int64]map[domain.OrderStatus]int{}
	for i := range n {
		o := nth(i, n)
		if counts[o.voucher] == nil {
			counts[o.voucher] = map[domain.OrderStatus]int{}
		}
		counts[o.voucher][o.status]++
	}
	require.NoError(t, db.Tx(ctx, func(tx *ent.Tx) error {
		for id, c := range counts {
			err := tx.Voucher.UpdateOneID(id).SetStock(c[domain.Pending] + c[domain.Confirmed] + c[domain.Redeemed]).
				SetPending(c[domain.Pending]).SetConfirmed(c[domain.Confirmed]).SetRedeemed(c[domain.Redeemed]).
				SetCancelled(c[domain.Cancelled]).SetExpired(c[domain.Expired]).Exec(ctx)
			if err != nil {
				return err
			}
		}
		return nil
	}))
}

func storeCatalogue(t testing.TB, db *database.DB) {
	t.Helper()
	shop := catalog.New(catalog.Config{DB: db, Clock: time.Now})
	_, err := merchants.New(db, time.Now).Create(t.Context(), domain.System(), merchants.Details{Name: new("Corner Cafe")})
	require.NoError(t, err)
	for _, id := range []int64{tinyCampaign, oldCampaign, wideCampaign, newCampaign} {
		vouchers := []*domain.VoucherInput{{
			Title: "Coffee", Price: domain.MoneyOf(100, "USD"), PerBuyerLimit: 1, HoldSeconds: 1, CodeSource: domain.Generated,
		}}
		if id == oldCampaign || id == wideCampaign {
			vouchers[0].MerchantID = new(merchant)
		}
		if id == wideCampaign {
			vouchers = slices.Repeat(vouchers, wideVouchers)
		}
		_, err := shop.CreateCampaign(t.Context(), domain.System(), domain.CampaignInput{
			Name: "Sale", StartsAt: opening, EndsAt: opening.Add(time.Hour), TimeZone: "UTC", Allocation: domain.FirstCome, Vouchers: vouchers,
		}, nil)
		require.NoError(t, err)
	}
}

func cell(name string, of func(*stored) any) database.Column[*stored] {
	return database.Column[*stored]{Name: name, Cell: of}
}

func every(name string, value any) database.Column[*stored] {
	return cell(name, func(*stored) any { return value })
}

var orderTable = database.Table[*stored]{Name: "orders", Columns: []database.Column[*stored]{
	cell("id", func(o *stored) any { return &o.id }),
	cell("voucher_id", func(o *stored) any { return &o.voucher }),
	cell("buyer_id", func(o *stored) any { return &o.buyer }),
	cell("status", func(o *stored) any { return (*string)(&o.status) }),
	cell("refund_due", func(o *stored) any { return &o.refundDue }),
	cell("redeemed_at", func(o *stored) any { return o.redeemedAt }),
	cell("redeemed_merchant_id", func(o *stored) any {
		if o.redeemedAt == nil || o.campaign != oldCampaign {
			return (*int64)(nil)
		}
		return new(merchant)
	}),
	cell("slot", func(o *stored) any {
		if !o.status.Live() {
			return (*int64)(nil)
		}
		return new(1 + (o.id-firstID)%tinyOrders)
	}),
	every("source", new("PURCHASE")), every("title", new("Coffee")), every("price_minor", new(100)), every("currency", new("USD")),
	every("created_at", &opening), every("version", new(1)),
}}

var paymentTable = database.Table[*stored]{Name: "payments", Columns: []database.Column[*stored]{
	cell("order_id", func(o *stored) any { return &o.id }),
	cell("reference", func(o *stored) any { return &o.reference }),
	cell("refusal", func(o *stored) any {
		if o.paidAt == nil {
			return new(string(domain.PaymentTooLate))
		}
		return new("")
	}),
	cell("reported_at", func(o *stored) any {
		if o.paidAt == nil {
			return &opening
		}
		return o.paidAt
	}),
	every("amount_minor", new(100)), every("currency", new("USD")), every("status", new("ACCEPTED")), every("reported_by", new("shop")),
}}
