package orders

import (
	"cmp"
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/predicate"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// A merchant's orders are those redeemed there, and the other orders of the vouchers that are now for that merchant.
// The two kinds are in different indexes, so a list reads and counts each by itself.

// ofMerchant is the condition for both kinds. The sum keeps a planner to the index that the rest of the filter chose.
func (q *search) ofMerchant() predicate.Order {
	redeemedThere := func(s *entsql.Selector) {
		s.Where(entsql.P(func(b *entsql.Builder) { b.WriteString("orders.redeemed_merchant_id + 0 = ").Arg(*q.MerchantID) }))
	}
	return order.Or(redeemedThere, order.And(order.StatusNEQ(domain.Redeemed), q.ofVouchers()))
}

func (q *search) withoutMerchant() *search {
	rest := *q
	rest.MerchantID = nil
	return &rest
}

// splitByMerchant gives the conditions for the orders redeemed at the filter's merchant, and a search for its other
// orders. Either is nil if the filter's states rule it out. Without a merchant, the search is all there is.
func (q *search) splitByMerchant() (redeemed []predicate.Order, others *search) {
	if q.MerchantID == nil || !slices.Contains(q.statuses(), domain.Redeemed) {
		return nil, q
	}
	rest := q.withoutMerchant()
	rest.Status = nil
	redeemed = append(rest.where(), order.RedeemedMerchantID(*q.MerchantID))

	others = new(*q)
	others.Status = slices.DeleteFunc(slices.Clone(q.statuses()), func(s domain.OrderStatus) bool { return s == domain.Redeemed })
	if len(others.Status) == 0 {
		return redeemed, nil
	}
	return redeemed, others
}

// newestByVoucher gives a page of a filter by voucher, campaign, merchant or state.
func (s *Service) newestByVoucher(ctx context.Context, q *search, page domain.PageRequest) (domain.Page[*ent.Order], error) {
	var parts [][]predicate.Order
	redeemed, others := q.splitByMerchant()
	if redeemed != nil {
		parts = append(parts, append(redeemed, below(page.After)))
	}
	if others != nil {
		parts = append(parts, []predicate.Order{others.merge(page.After, page.First+1).Match})
	}
	var rows []*ent.Order
	for _, where := range parts {
		found, err := s.db.Order.Query().Where(where...).Order(ent.Desc(order.FieldID)).Limit(page.First + 1).All(ctx)
		if err != nil {
			return domain.Page[*ent.Order]{}, database.Explain(err)
		}
		rows = append(rows, found...)
	}
	slices.SortFunc(rows, func(a, b *ent.Order) int { return cmp.Compare(b.ID, a.ID) })
	// An order that changed between the two reads may be in both.
	return domain.PageOf(slices.CompactFunc(rows, func(a, b *ent.Order) bool { return a.ID == b.ID }), page), nil
}
