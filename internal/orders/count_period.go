package orders

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/payment"
	"doorbuster/internal/domain"
)

// countedInPeriod counts along the period's index, and stops at the first match past domain.MaxCountRows. Without an
// order to keep, PostgreSQL reads from the table's start in the hope of early matches, though recent ones come last.
func (s *Service) countedInPeriod(ctx context.Context, q *search) (*int, error) {
	table, where, key := order.Table, append(q.where(), q.periods(indexedTimes)...), indexedTimes.paid
	if q.byRedeemed() {
		key = indexedTimes.redeemed
	} else if len(q.where()) == 0 {
		// An order has at most one payment that was not refused, so the orders themselves need not be read.
		table, where = payment.Table, append(where[:0], between(key, q.PaidFrom, q.PaidUntil), func(s *entsql.Selector) {
			s.Where(entsql.EQ(payment.FieldRefusal, ""))
		})
	}
	var n int
	err := s.db.ReadInIndexOrder(ctx, func(view *ent.Client) (err error) {
		n, err = view.Order.Query().Modify(func(s *entsql.Selector) {
			matches := entsql.Dialect(s.Dialect()).SelectExpr(entsql.Raw("1")).From(entsql.Table(table)).Limit(domain.MaxCountRows + 1)
			for _, condition := range append(where, descending(key)) {
				condition(matches)
			}
			s.From(matches.As("matches")).SelectExpr(entsql.Raw("count(*)"))
		}).Int(ctx)
		return err
	})
	if err != nil || n > domain.MaxCountRows {
		return nil, err
	}
	return &n, nil
}
