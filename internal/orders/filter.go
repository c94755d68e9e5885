package orders

import (
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent/order"
	"doorbuster/ent/payment"
	"doorbuster/ent/predicate"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// Where turns a filter into conditions on orders, narrowed to what the caller may see. Its error names the filter's
// field. It suits reading every match, as an export does; List is quicker for a page.
func Where(who domain.Caller, filter domain.OrderFilter) ([]predicate.Order, error) {
	q, problem := newSearch(who, filter)
	if problem != nil {
		return nil, problem
	}
	return q.all(), nil
}

// search is a checked filter.
type search struct {
	domain.OrderFilter
	// none is set when the filter asks for what the caller may not see.
	none bool
	// visibleBuyerID is the ID that staff typed without its invisible characters, if it had any.
	visibleBuyerID string
}

func newSearch(who domain.Caller, filter domain.OrderFilter) (*search, *domain.Error) {
	q := &search{OrderFilter: filter}
	if problem := domain.CheckEnum("status", q.Status...); problem != nil {
		return nil, problem
	}
	if q.PaymentReference != nil {
		if problem := domain.CheckText("paymentReference", *q.PaymentReference, 1, domain.MaxReferenceChars); problem != nil {
			return nil, problem
		}
	}
	if problem := checkPeriod("paidUntil", q.PaidFrom, q.PaidUntil); problem != nil {
		return nil, problem
	}
	if problem := checkPeriod("redeemedUntil", q.RedeemedFrom, q.RedeemedUntil); problem != nil {
		return nil, problem
	}
	if q.BuyerID != nil {
		id, problem := domain.BuyerID(*q.BuyerID)
		if problem != nil {
			return nil, problem
		}
		q.BuyerID = &id
		if who.IsStaff() && domain.HasInvisible(id) {
			q.visibleBuyerID, _ = domain.TypedBuyerID(id) // If nothing is left, only the exact ID can match.
		}
	}
	q.Status = slices.Compact(slices.Sorted(slices.Values(q.Status)))

	q.none = !who.IsStaff() && !who.IsBuyer() ||
		!confine(&q.BuyerID, who.BuyerID) || !confine(&q.CampaignID, who.CampaignID) || !confine(&q.MerchantID, who.MerchantID)
	return q, nil
}

// confine holds a field to the only value that the caller may see, unless that is zero. It fails if the field has another.
func confine[T comparable](field **T, only T) bool {
	var zero T
	if only == zero {
		return true
	}
	if *field == nil {
		*field = &only
	}
	return **field == only
}

func checkPeriod(field string, from, until *time.Time) *domain.Error {
	if from != nil && until != nil && until.Before(*from) {
		return domain.Invalid(field, "orders.periodReversed")
	}
	return nil
}

func (q *search) byVoucher() bool {
	return q.SeriesID != nil || q.CampaignID != nil || q.VoucherID != nil || q.MerchantID != nil
}

func (q *search) byPaid() bool { return q.PaidFrom != nil || q.PaidUntil != nil }

func (q *search) byRedeemed() bool { return q.RedeemedFrom != nil || q.RedeemedUntil != nil }

// vouchers gives the conditions on an order's voucher.
func (q *search) vouchers() (where []predicate.Voucher) {
	if q.VoucherID != nil {
		where = append(where, voucher.ID(*q.VoucherID))
	}
	if q.SeriesID != nil {
		where = append(where, voucher.SeriesID(*q.SeriesID), voucher.SeriesIDNEQ(0)) // 0 stands for no series.
	}
	if q.CampaignID != nil {
		where = append(where, voucher.CampaignID(*q.CampaignID))
	}
	if q.MerchantID != nil {
		where = append(where, voucher.MerchantID(*q.MerchantID))
	}
	return where
}

func (q *search) ofVouchers() predicate.Order {
	return among(order.FieldVoucherID, voucher.Table, voucher.FieldID, q.vouchers()...)
}

// ofBuyer takes an ID with invisible characters literally only if such a buyer has orders.
func (q *search) ofBuyer() predicate.Order {
	if q.visibleBuyerID == "" {
		return order.BuyerID(*q.BuyerID)
	}
	exactExists := func(s *entsql.Selector) {
		exact := entsql.Table(order.Table).As("exact")
		s.Where(entsql.Exists(entsql.Select(exact.C(order.FieldID)).From(exact).Where(entsql.EQ(exact.C(order.FieldBuyerID), *q.BuyerID))))
	}
	return order.Or(order.BuyerID(*q.BuyerID), order.And(order.BuyerID(q.visibleBuyerID), order.Not(exactExists)))
}

func (q *search) refundsDue() bool { return q.RefundDue != nil && *q.RefundDue }

// pinned reports whether the filter names a buyer or some payments, and so has few matches.
func (q *search) pinned() bool {
	return q.BuyerID != nil || q.PaymentReference != nil || q.SharedPaymentReference != nil && *q.SharedPaymentReference
}

// byVoucherIndex is the condition of the index on voucher, status and ID. It is true of every order, and only a
// statement that says it can use that index.
const byVoucherIndex = "version > 0"

// all gives the conditions for reading every match, in any order.
func (q *search) all() []predicate.Order {
	where := append(q.where(), between(indexedTimes.redeemed, q.RedeemedFrom, q.RedeemedUntil))
	if q.byPaid() {
		where = append(where, among(order.FieldID, payment.Table, payment.FieldOrderID,
			payment.Refusal(""), between(indexedTimes.paid, q.PaidFrom, q.PaidUntil)))
	}
	if q.byVoucher() && !q.pinned() && !q.refundsDue() {
		where = append(where, database.Literal(byVoucherIndex))
	}
	return where
}

// where gives every condition but the periods.
func (q *search) where() []predicate.Order {
	if q.none {
		return []predicate.Order{database.Literal("false")}
	}
	var where []predicate.Order
	if q.BuyerID != nil {
		where = append(where, q.ofBuyer())
	}
	if q.SharedPaymentReference != nil {
		where = append(where, sharingReference(*q.SharedPaymentReference))
	}
	if q.MerchantID != nil {
		where = append(where, q.ofMerchant())
	}
	if rest := q.withoutMerchant(); rest.byVoucher() {
		where = append(where, rest.ofVouchers())
	}
	if len(q.Status) > 0 {
		where = append(where, order.StatusIn(q.Status...))
	}
	if q.refundsDue() {
		where = append(where, database.Literal("refund_due"))
	} else if q.RefundDue != nil {
		where = append(where, database.Literal("NOT refund_due"))
	}
	if q.PaymentReference != nil {
		where = append(where, among(order.FieldID, payment.Table, payment.FieldOrderID, payment.Reference(*q.PaymentReference)))
	}
	return where
}

// among matches an order's column against a column of the rows of another table.
func among[P ~func(*entsql.Selector)](column, table, selected string, where ...P) predicate.Order {
	return func(s *entsql.Selector) {
		rows := entsql.Dialect(s.Dialect()).Select().From(entsql.Table(table))
		for _, condition := range where {
			condition(rows)
		}
		s.Where(entsql.In(s.C(column), rows.Select(rows.C(selected))))
	}
}
