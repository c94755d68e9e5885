package orders

import (
	"context"
	"math"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/payment"
	"doorbuster/ent/predicate"
	"doorbuster/internal/domain"
)

// sortableOrders is how many orders are quicker to sort than to look for in a period that may be full of others.
const sortableOrders = 2000

// inPeriod lists a period from its end. Ordering it by ID would mean reading all of it first.
func (s *Service) inPeriod(ctx context.Context, q *search, page domain.PageRequest) (rows []*ent.Order, err error) {
	column, until, possible := "orders."+order.FieldRedeemedAt, &q.RedeemedUntil, []domain.OrderStatus{domain.Redeemed}
	if !q.byRedeemed() {
		column, until, possible = "payments."+payment.FieldReportedAt, &q.PaidUntil, append(possible, domain.Confirmed, domain.Cancelled)
	}
	if !q.narrowTo(possible...) {
		return nil, nil
	}
	var where []predicate.Order
	if page.After != 0 {
		at, err := s.timeOf(ctx, q, page.After)
		if err != nil {
			return nil, err
		}
		// The period itself is shortened, since SQLite starts an index scan from only one of two bounds.
		if next := at.Add(time.Microsecond); *until == nil || next.Before(**until) {
			*until = &next
		}
		where = append(where, order.Or(order.IDLT(page.After), func(s *entsql.Selector) {
			s.Where(entsql.P(func(b *entsql.Builder) { b.WriteString(column + " < ").Arg(at) }))
		}))
	}
	if where = append(where, q.where()...); q.byPaid() {
		where = append(where, q.joinPayment)
	}
	read := func(client *ent.Client, by string) (err error) {
		rows, err = client.Order.Query().Where(where...).Order(descending(by), descending("orders.id")).Limit(page.First + 1).All(ctx)
		return err
	}

	if !q.pinned() {
		n, err := s.kept(ctx, q)
		if err != nil {
			return nil, err
		}
		if n > sortableOrders {
			err = s.db.Walk(ctx, func(view *ent.Client) error { return read(view, column) })
			return rows, err
		}
		where = append(where, q.merge(0, math.MaxInt32).Match) // All of them: more may have come since the count.
	}
	err = read(s.db.Client, "coalesce("+column+", "+column+")") // The period's index does not give this order.
	return rows, err
}

// joinPayment adds the payment that paid for each order, of which there is at most one.
func (q *search) joinPayment(s *entsql.Selector) {
	payments := entsql.Dialect(s.Dialect()).Table(payment.Table).As(payment.Table)
	paid := entsql.Dialect(s.Dialect()).Select().From(payments)
	for _, condition := range q.paid() {
		condition(paid)
	}
	s.Join(payments).On(payments.C(payment.FieldOrderID), s.C(order.FieldID)).Where(paid.P())
}

// timeOf finds a cursor's place in a period. Neither time ever changes once it is set.
func (s *Service) timeOf(ctx context.Context, q *search, id int64) (time.Time, error) {
	query := s.db.Order.Query().Where(order.ID(id))
	if q.BuyerID != nil {
		query.Where(order.BuyerID(*q.BuyerID))
	}
	switch o, err := query.Only(ctx); {
	case ent.MaskNotFound(err) != nil:
		return time.Time{}, err
	case o != nil && q.byRedeemed() && o.RedeemedAt != nil:
		return *o.RedeemedAt, nil
	case o != nil && !q.byRedeemed():
		if p, err := s.db.Payment.Query().Where(payment.OrderID(id), payment.Refusal("")).First(ctx); err == nil {
			return p.ReportedAt, nil
		} else if !ent.IsNotFound(err) {
			return time.Time{}, err
		}
	}
	return time.Time{}, domain.Invalid("after", "This cursor is from a list with another filter.", "该游标来自筛选条件不同的列表。")
}
