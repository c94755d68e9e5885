package orders

import (
	"context"
	"maps"
	"slices"
	"strings"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent/order"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// counters names the voucher's column that counts its orders in each state.
var counters = map[domain.OrderStatus]string{
	domain.Pending: voucher.FieldPending, domain.Confirmed: voucher.FieldConfirmed, domain.Redeemed: voucher.FieldRedeemed,
	domain.Cancelled: voucher.FieldCancelled, domain.Expired: voucher.FieldExpired,
}

// statuses lists the states that the filter lets through.
func (q *search) statuses() []domain.OrderStatus {
	if len(q.Status) > 0 {
		return q.Status
	}
	return slices.Sorted(maps.Keys(counters))
}

// narrowTo drops the states that the rest of the filter rules out, and reports whether any is left.
func (q *search) narrowTo(possible ...domain.OrderStatus) bool {
	q.Status = slices.DeleteFunc(q.statuses(), func(status domain.OrderStatus) bool { return !slices.Contains(possible, status) })
	return len(q.Status) > 0
}

// Count is the length of the list. Where the vouchers' counters do not give it, it is nil past domain.MaxCountRows.
func (s *Service) Count(ctx context.Context, who domain.Caller, filter domain.OrderFilter) (*int, error) {
	q, problem := newSearch(who, filter)
	if problem != nil {
		return nil, problem.At("filter")
	}
	if q.none {
		return new(0), nil
	}
	if matches, ok, err := s.own(who, q); ok || err != nil {
		return new(len(matches)), err
	}
	if q.pinned() || q.refundsDue() || q.byPaid() || q.byRedeemed() || q.SharedPaymentReference != nil {
		return s.counted(ctx, q)
	}
	n, err := s.kept(ctx, q)
	if err != nil {
		return nil, database.Explain(err)
	}
	if q.RefundDue == nil {
		return &n, nil
	}
	q.RefundDue = new(true)
	due, err := s.counted(ctx, q)
	if due == nil {
		return nil, err
	}
	return new(max(0, n-*due)), nil
}

// kept adds up the counters of the filter's vouchers and states.
// A merchant's redemptions have no counter, and are counted in their index.
func (s *Service) kept(ctx context.Context, q *search) (n int, err error) {
	anyRefund := *q
	anyRefund.RefundDue = nil
	redeemed, q := anyRefund.splitByMerchant()
	if redeemed != nil {
		if n, err = s.db.Order.Query().Where(redeemed...).Count(ctx); err != nil || q == nil {
			return n, err
		}
	}
	var columns []string
	for _, status := range q.statuses() {
		columns = append(columns, counters[status])
	}
	counted, err := s.db.Voucher.Query().Where(q.vouchers()...).Modify(func(s *entsql.Selector) {
		s.SelectExpr(entsql.Raw("coalesce(sum(" + strings.Join(columns, " + ") + "), 0)"))
	}).Int(ctx)
	return n + counted, err
}

// counted stops reading at the first match past domain.MaxCountRows.
func (s *Service) counted(ctx context.Context, q *search) (*int, error) {
	if !q.pinned() && (q.byPaid() || q.byRedeemed()) {
		return s.countedInPeriod(ctx, q)
	}
	n, err := s.db.Order.Query().Modify(func(s *entsql.Selector) {
		matches := entsql.Dialect(s.Dialect()).SelectExpr(entsql.Raw("1")).From(entsql.Table(order.Table)).Limit(domain.MaxCountRows + 1)
		for _, condition := range append(q.where(), q.periods(ownTimes)...) {
			condition(matches)
		}
		s.From(matches.As("matches")).SelectExpr(entsql.Raw("count(*)"))
	}).Int(ctx)
	if err != nil || n > domain.MaxCountRows {
		return nil, database.Explain(err)
	}
	return &n, nil
}
