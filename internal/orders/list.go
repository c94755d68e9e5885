package orders

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// List gives a page of the orders that the caller may see, newest first: by the time of redemption or payment if the
// filter has such a period, and otherwise by ID. Each kind of filter is steered to the index that lets it stop once
// the page is full.
func (s *Service) List(ctx context.Context, who domain.Caller, filter domain.OrderFilter, page domain.PageRequest) (none domain.Page[*ent.Order], err error) {
	q, problem := newSearch(who, filter)
	if problem != nil {
		return none, problem.At("filter")
	}
	if matches, ok, err := s.own(who, q); ok || err != nil {
		return pageOfOwn(matches, page), err
	}
	query := s.db.Order.Query().Limit(page.First + 1)
	switch {
	case q.none:
		return none, nil
	case q.byRedeemed() || q.byPaid():
		rows, err := s.inPeriod(ctx, q, page)
		return domain.PageOf(rows, page), database.Explain(err)
	case q.pinned():
		// The sum keeps a planner from walking the table by ID in the hope of an early match.
		query.Where(q.where()...).Where(below(page.After)).Order(descending("orders.id + 0"))
	case !q.refundsDue() && q.SharedPaymentReference == nil && (q.byVoucher() || len(q.Status) > 0):
		return s.newestByVoucher(ctx, q, page)
	default:
		query.Where(q.where()...).Where(below(page.After)).Order(ent.Desc(order.FieldID))
	}
	rows, err := query.All(ctx)
	return domain.PageOf(rows, page), database.Explain(err)
}

func below(after int64) func(*entsql.Selector) {
	if after == 0 {
		return func(*entsql.Selector) {}
	}
	return order.IDLT(after)
}

func descending(expression string) func(*entsql.Selector) {
	return func(s *entsql.Selector) { s.OrderExpr(entsql.Expr(expression + " DESC")) }
}

// merge reads one run of the index for each voucher and status that has orders.
func (q *search) merge(below int64, rows int) database.Merge {
	var runs *entsql.Selector
	for _, status := range q.statuses() {
		run := entsql.Select(voucher.FieldID).AppendSelectExpr(entsql.Raw("'" + string(status) + "'")).
			From(entsql.Table(voucher.Table)).Where(entsql.GT(counters[status], 0))
		for _, condition := range q.vouchers() {
			condition(run)
		}
		if runs == nil {
			runs = run
		} else {
			runs.UnionAll(run)
		}
	}
	where := byVoucherIndex
	if q.RefundDue != nil && !*q.RefundDue {
		where += " AND NOT refund_due"
	}
	return database.Merge{First: order.FieldVoucherID, Second: order.FieldStatus, Runs: runs, Where: where, Below: below, Rows: rows}
}
