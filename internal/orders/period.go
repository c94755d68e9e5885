package orders

import (
	"context"
	"math"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/payment"
	"doorbuster/ent/predicate"
	"doorbuster/ent/settlementline"
	"doorbuster/internal/domain"
)

// sortableOrders is how many orders are quicker to sort than to look for in a period that may be full of others.
const sortableOrders = 2000

// times spells in SQL when an order was paid for and redeemed. It has at most one payment that was not refused.
type times struct{ paid, redeemed string }

var (
	// indexedTimes let a statement start from a period's index.
	indexedTimes = times{"payments.reported_at", "orders.redeemed_at"}
	// ownTimes make it start from the orders that the rest of the filter finds.
	ownTimes = times{
		"(SELECT reported_at FROM payments WHERE order_id = orders.id AND refusal = '')",
		"coalesce(orders.redeemed_at, orders.redeemed_at)",
	}
)

// periods gives the conditions that where leaves out.
func (q *search) periods(at times) []predicate.Order {
	where := []predicate.Order{between(at.redeemed, q.RedeemedFrom, q.RedeemedUntil), between(at.paid, q.PaidFrom, q.PaidUntil)}
	if q.byPaid() && at == indexedTimes {
		where = append(where, func(s *entsql.Selector) {
			payments := entsql.Dialect(s.Dialect()).Table(payment.Table).As(payment.Table)
			s.Join(payments).On(payments.C(payment.FieldOrderID), s.C(order.FieldID)).Where(entsql.EQ(payments.C(payment.FieldRefusal), ""))
		})
	}
	return where
}

// between holds an expression to a period, of which either end may be open.
func between(expression string, from, until *time.Time) func(*entsql.Selector) {
	return func(s *entsql.Selector) {
		if from != nil {
			s.Where(entsql.P(func(b *entsql.Builder) { b.WriteString(expression + " >= ").Arg(*from) }))
		}
		if until != nil {
			s.Where(entsql.P(func(b *entsql.Builder) { b.WriteString(expression + " < ").Arg(*until) }))
		}
	}
}

// inPeriod lists a period from its end. Ordering it by ID would mean reading all of it first.
func (s *Service) inPeriod(ctx context.Context, q *search, page domain.PageRequest) (rows []*ent.Order, err error) {
	if !q.narrowTo(domain.Confirmed, domain.Redeemed, domain.Cancelled) || q.byRedeemed() && !q.narrowTo(domain.Redeemed) {
		return nil, nil
	}
	where, at := q.where(), ownTimes
	if !q.pinned() {
		redeemed, others := q.splitByMerchant()
		switch n, err := s.kept(ctx, q); {
		case err != nil:
			return nil, err
		case n > sortableOrders, redeemed != nil && others != nil:
			at = indexedTimes
		case redeemed != nil:
			where = redeemed
		default:
			where = append(where, q.merge(0, math.MaxInt32).Match) // All of them: more may have come since the count.
		}
	}
	key, until := at.paid, &q.PaidUntil
	if q.byRedeemed() {
		key, until = at.redeemed, &q.RedeemedUntil
	}
	if page.After != 0 {
		last, err := s.timeOf(ctx, q, page.After)
		if err != nil {
			return nil, err
		}
		// The period itself is shortened, since SQLite starts an index scan from only one of two bounds.
		if next := last.Add(time.Microsecond); *until == nil || next.Before(**until) {
			*until = &next
		}
		where = append(where, order.Or(order.IDLT(page.After), between(key, nil, &last)))
	}
	read := func(view *ent.Client) (err error) {
		rows, err = view.Order.Query().Where(where...).Where(q.periods(at)...).
			Order(descending(key), descending("orders.id")).Limit(page.First + 1).All(ctx)
		return err
	}
	if at == indexedTimes {
		err = s.db.ReadInIndexOrder(ctx, read)
	} else {
		err = read(s.db.Client)
	}
	return rows, err
}

// timeOf finds a cursor's place in a period.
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
	case o != nil && q.byRedeemed(): // It may have been undone since the page before.
		lines, err := s.db.SettlementLine.Query().Where(settlementline.OrderID(id), settlementline.RedemptionsGT(0)).All(ctx)
		if err != nil {
			return time.Time{}, err
		} else if len(lines) > 0 {
			return slices.MaxFunc(lines, func(a, b *ent.SettlementLine) int { return a.At.Compare(b.At) }).At, nil
		}
	case o != nil:
		if p, err := s.db.Payment.Query().Where(payment.OrderID(id), payment.Refusal("")).First(ctx); err == nil {
			return p.ReportedAt, nil
		} else if !ent.IsNotFound(err) {
			return time.Time{}, err
		}
	}
	return time.Time{}, domain.Invalid("after", "orders.cursorOfOtherFilter")
}
