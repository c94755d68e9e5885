package graph

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/merchant"
	"doorbuster/ent/merchantgroup"
	"doorbuster/ent/order"
	"doorbuster/ent/payment"
	"doorbuster/ent/settlementline"
	"doorbuster/ent/voucher"
	"doorbuster/internal/merchants"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/database"
)

var (
	loadLimits = coalesce.Limits{Size: 2000, Timeout: 2500 * time.Millisecond, Linger: time.Millisecond}
	// campaignLimits do not linger: a whole crowd waits for its one campaign, and then lingers for the vouchers.
	campaignLimits = coalesce.Limits{Size: loadLimits.Size, Timeout: loadLimits.Timeout}
)

// loaders fetch nested fields in batches. They are shared by all requests and keep nothing, so a crowd shares
// queries and no answer is stale. A missing row is nil.
type loaders struct {
	campaign   *coalesce.Group[int64, *ent.Campaign]
	merchant   *coalesce.Group[int64, *ent.Merchant]
	order      *coalesce.Group[int64, *ent.Order]
	voucher    *coalesce.Group[int64, *ent.Voucher]
	vouchersOf *coalesce.Group[int64, []*ent.Voucher]
	paymentsOf *coalesce.Group[int64, []*ent.Payment]

	merchantGroup     *coalesce.Group[int64, *ent.MerchantGroup]
	membersOf         *coalesce.Group[int64, []*ent.Merchant]
	settlementLinesOf *coalesce.Group[int64, []*ent.SettlementLine]
}

func newLoaders(db *database.DB) *loaders {
	return &loaders{
		campaign: loadOne(campaignLimits, func(ctx context.Context, ids []int64) ([]*ent.Campaign, error) {
			return db.Campaign.Query().Where(database.In(campaign.FieldID, ids)).All(ctx)
		}, func(c *ent.Campaign) int64 { return c.ID }),
		merchant: loadOne(loadLimits, func(ctx context.Context, ids []int64) ([]*ent.Merchant, error) {
			return db.Merchant.Query().Where(database.In(merchant.FieldID, ids)).All(ctx)
		}, func(m *ent.Merchant) int64 { return m.ID }),
		order: loadOne(loadLimits, func(ctx context.Context, ids []int64) ([]*ent.Order, error) {
			return db.Order.Query().Where(database.In(order.FieldID, ids)).All(ctx)
		}, func(o *ent.Order) int64 { return o.ID }),
		voucher: loadOne(loadLimits, func(ctx context.Context, ids []int64) ([]*ent.Voucher, error) {
			return db.Voucher.Query().Where(database.In(voucher.FieldID, ids)).All(ctx)
		}, func(v *ent.Voucher) int64 { return v.ID }),
		vouchersOf: loadMany(func(ctx context.Context, ids []int64) ([]*ent.Voucher, error) {
			return db.Voucher.Query().Where(database.In(voucher.FieldCampaignID, ids)).Order(voucher.ByID()).All(ctx)
		}, func(v *ent.Voucher) int64 { return v.CampaignID }),
		paymentsOf: loadMany(func(ctx context.Context, ids []int64) ([]*ent.Payment, error) {
			return db.Payment.Query().Where(database.In(payment.FieldOrderID, ids)).Order(payment.ByID()).All(ctx)
		}, func(p *ent.Payment) int64 { return p.OrderID }),
		merchantGroup: loadOne(loadLimits, func(ctx context.Context, ids []int64) ([]*ent.MerchantGroup, error) {
			return db.MerchantGroup.Query().Where(database.In(merchantgroup.FieldID, ids)).All(ctx)
		}, func(g *ent.MerchantGroup) int64 { return g.ID }),
		membersOf: coalesce.ByKey(loadLimits, func(ctx context.Context, ids []int64) (map[int64][]*ent.Merchant, error) {
			return merchants.Members(ctx, db.Client, ids)
		}),
		settlementLinesOf: loadMany(func(ctx context.Context, ids []int64) ([]*ent.SettlementLine, error) {
			return db.SettlementLine.Query().Where(database.In(settlementline.FieldOrderID, ids)).
				Order(settlementline.ByOrderID(), settlementline.ByID()).All(ctx)
		}, func(l *ent.SettlementLine) int64 { return l.OrderID }),
	}
}

// rowQuery reads the rows that belong to some IDs.
type rowQuery[T any] = func(context.Context, []int64) ([]T, error)

func loadOne[T any](limits coalesce.Limits, query rowQuery[T], key func(T) int64) *coalesce.Group[int64, T] {
	return loadInto(limits, query, key, func(_, row T) T { return row })
}

func loadMany[T any](query rowQuery[T], key func(T) int64) *coalesce.Group[int64, []T] {
	return loadInto(loadLimits, query, key, func(rows []T, row T) []T { return append(rows, row) })
}

func loadInto[T, V any](limits coalesce.Limits, query rowQuery[T], key func(T) int64, add func(V, T) V) *coalesce.Group[int64, V] {
	return coalesce.ByKey(limits, func(ctx context.Context, ids []int64) (map[int64]V, error) {
		rows, err := query(ctx, ids)
		found := make(map[int64]V, len(ids))
		for _, row := range rows {
			found[key(row)] = add(found[key(row)], row)
		}
		return found, database.Explain(err)
	})
}

func (r *Resolver) merchantOrNil(id *int64) (*ent.Merchant, error) {
	if id == nil {
		return nil, nil
	}
	return r.load.merchant.Do(*id)
}
