package sales_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/merchants"
	"doorbuster/internal/testing/apptest"
)

const hold = 900 * time.Second

func TestAHoldExpiresByItselfOnAnotherServer(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Freeze()
		sale := s.Sale(nil, priced(vars{"stock": 1}))
		held := s.Buyer("kim").Buy(sale.VoucherID, "a")
		require.Equal(t, domain.Pending, held.OrderStatus)
		assert.Empty(t, held.VoucherCode)
		s.Clock.Advance(hold - time.Millisecond)
		sweep(t, s)
		assert.Zero(t, s.Remaining(sale.VoucherID))

		s.Stop()
		s.Clock.Advance(time.Millisecond)
		next := s.Second()
		apptest.Eventually(t, "the unit is on sale again", func() bool { return next.Remaining(sale.VoucherID) == 1 })
		again := next.Buyer("kim").Buy(sale.VoucherID, "a")
		assert.Equal(t, []any{held.OrderID, domain.Expired}, []any{again.OrderID, again.OrderStatus})
		assert.Equal(t, domain.Pending, next.Buyer("kim").Buy(sale.VoucherID, "b").OrderStatus)
	})
}

func TestAUnitComesBackOnce(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Freeze()
		sale, kim := s.Sale(nil, priced(vars{"stock": 1})), s.Buyer("kim")
		first := kim.Buy(sale.VoucherID, "a").OrderID
		s.Clock.Advance(hold)
		outcomes := atOnce(3, func(i int) domain.Code {
			if i == 0 {
				sweep(t, s)
				return "swept"
			}
			return cancel(kim, first).Code()
		})
		assert.LessOrEqual(t, outcomes[won], 1)
		assert.Equal(t, 2, outcomes[won]+outcomes[domain.InvalidState])
		assert.Equal(t, 1, s.Remaining(sale.VoucherID))

		second := kim.Buy(sale.VoucherID, "b").OrderID
		payInFull(s, second).OK()
		assert.Equal(t, domain.InvalidState, cancel(kim, second).Code(), "a buyer cannot cancel what is paid")
		assert.Equal(t, domain.InvalidState, refund(s, second, "pay-"+second).Code(), "it is not due yet")
		cancel(s.As(domain.Shop), second).OK()
		assert.True(t, readOrder(s, second).Bool("order.refundDue"))
		assert.False(t, refund(s, second, "pay-"+second).OK().Bool("r.order.refundDue"))
		assert.Equal(t, domain.InvalidState, refund(s, second, "pay-"+second).Code())
		assert.Equal(t, domain.InvalidState, cancel(s.As(domain.Shop), second).Code())
		assert.Equal(t, 1, s.Remaining(sale.VoucherID))
		assert.Equal(t, won, kim.Buy(sale.VoucherID, "c").Code())
	})
}

func TestALatePayment(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		taken, free := s.Sale(nil, priced(vars{"stock": 1})), s.Sale(nil, priced(vars{"stock": 1}))
		lost, kept := s.Buyer("a").Buy(taken.VoucherID, "a").OrderID, s.Buyer("a").Buy(free.VoucherID, "a").OrderID
		s.Clock.Advance(hold)
		sweep(t, s)
		rival := s.Buyer("b").Buy(taken.VoucherID, "a").OrderID
		for range 2 {
			assert.Equal(t, domain.PaymentTooLate, pay(s, lost, "late", "8.20", "USD").Code())
			assert.Equal(t, "CONFIRMED", payInFull(s, kept).String("r.order.status"))
		}
		assert.JSONEq(t, `{"status": "EXPIRED", "code": null, "refundDue": true, "version": 3,
			"payments": [{"reference": "late", "status": "REFUND_DUE"}]}`, readOrder(s, lost).JSON("order"))
		assert.Equal(t, "PENDING", readOrder(s, rival).String("order.status"))
		assert.Zero(t, s.Remaining(taken.VoucherID)+s.Remaining(free.VoucherID))
	})
}

func TestEveryPaymentIsKept(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, priced(vars{}))
		id := s.Buyer("kim").Buy(sale.VoucherID, "a").OrderID
		assert.Equal(t, domain.AmountMismatch, pay(s, id, "short", "8.19", "USD").Code())
		assert.Equal(t, domain.AmountMismatch, pay(s, id, "euros", "8.20", "EUR").Code())
		assert.Equal(t, domain.AmountMismatch, pay(s, id, "short", "8.20", "USD").Code(), "a reference keeps its first outcome")
		assert.Equal(t, domain.InvalidInput, pay(s, id, "odd", "8.205", "USD").Code())
		assert.Equal(t, won, pay(s, id, "right", "8.2", "USD").Code())
		assert.Equal(t, domain.AlreadyPaid, pay(s, id, "twice", "8.20", "USD").Code())
		assert.Equal(t, []string{"REFUND_DUE", "REFUND_DUE", "ACCEPTED", "REFUND_DUE"}, readOrder(s, id).Strings("order.payments.*.status"))
		assert.Equal(t, 9, s.Remaining(sale.VoucherID))

		assert.Equal(t, domain.NotFound, refund(s, id, "unknown").Code())
		assert.True(t, refund(s, id, "short").OK().Bool("r.order.refundDue"), "two more are due")

		assert.Equal(t, domain.NotFound, pay(s, "12345", "stray", "8.20", "USD").Code())
		var actions []string
		for _, entry := range s.App.DB.AuditEntry.Query().AllX(t.Context()) {
			actions = append(actions, entry.Action)
		}
		assert.Contains(t, actions, "order.payment_unmatched")
	})
}

func TestRacesLeaveOneOwner(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		other := s.Second()
		for range 5 {
			sale := s.Sale(nil, priced(vars{"stock": 1}))
			held := s.Buyer("a").Buy(sale.VoucherID, "a").OrderID
			s.Clock.Advance(hold)
			outcomes := atOnce(2, func(i int) domain.Code {
				if i == 0 {
					return payInFull(s, held).Code()
				}
				sweep(t, other)
				return other.Buyer("b").Buy(sale.VoucherID, "a").Code()
			})
			assert.Equal(t, 1, outcomes[won], outcomes)
			assert.Equal(t, outcomes[domain.PaymentTooLate] == 1, readOrder(s, held).Bool("order.refundDue"))

			sale = s.Sale(nil, vars{"stock": 1})
			bought := s.Buyer("a").Buy(sale.VoucherID, "a")
			outcomes = atOnce(4, func(i int) domain.Code {
				if i == 0 {
					return cancel(other.Buyer("a"), bought.OrderID).Code()
				}
				return redeem([]*apptest.Shop{s, other}[i%2].As(domain.Cashier), bought.VoucherCode, buyerName(i)).Code()
			})
			assert.Equal(t, 1, outcomes[won], outcomes)
		}
	})
}

func TestACodeIsRedeemedOnceInsideItsWindow(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		from := s.Clock.Freeze().Add(time.Hour).Truncate(time.Second)
		sale, till := s.Sale(nil, vars{"validFrom": from, "validUntil": from.Add(time.Hour)}), s.As(domain.Cashier)
		first, second := s.Buyer("a").Buy(sale.VoucherID, "a"), s.Buyer("b").Buy(sale.VoucherID, "a")
		void := s.Buyer("c").Buy(sale.VoucherID, "a")
		assert.Equal(t, domain.NotFound, cancel(s.Buyer("b"), void.OrderID).Code(), "someone else's order")
		cancel(s.Buyer("c"), void.OrderID).OK()

		s.Clock.Set(from.Add(-time.Millisecond))
		assert.Equal(t, domain.NotYetValid, redeem(till, first.VoucherCode, nil).Code())
		s.Clock.Set(from)
		assert.Equal(t, "REDEEMED", redeem(till, strings.ToLower(first.VoucherCode)+" ", "k").String("r.order.status"))
		assert.Equal(t, won, redeem(till, first.VoucherCode, "k").Code(), "a repeat")
		assert.Equal(t, domain.AlreadyRedeemed, redeem(s.As(domain.Shop), first.VoucherCode, "k").Code(), "another till's key")
		used := redeem(till, first.VoucherCode, nil)
		assert.Equal(t, domain.AlreadyRedeemed, used.Code())
		assert.Equal(t, first.OrderID, used.String("r.userErrors.0.order.id"))
		assert.Equal(t, "cashier", *s.App.DB.Order.GetX(t.Context(), number(first.OrderID)).RedeemedBy)

		assert.Equal(t, domain.InvalidState, redeem(till, void.VoucherCode, nil).Code())
		assert.Equal(t, domain.NotFound, redeem(till, "NOPE", nil).Code())
		s.Clock.Set(from.Add(time.Hour))
		assert.Equal(t, domain.NoLongerValid, redeem(till, second.VoucherCode, nil).Code())
	})
}

func TestWrongGuessesAreLimitedOverAllServers(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		code := s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "a").VoucherCode
		tills := []*apptest.Client{s.As(domain.Cashier), s.Second().As(domain.Cashier)}
		outcomes := atOnce(30, func(i int) domain.Code { return redeem(tills[i%2], buyerName(i), nil).Code() })
		assert.LessOrEqual(t, outcomes[domain.NotFound], 20)
		assert.Equal(t, 30, outcomes[domain.NotFound]+outcomes[domain.RateLimited])
		assert.Equal(t, domain.RateLimited, redeem(tills[0], code, nil).Code(), "a right guess must not show")
		assert.Equal(t, won, redeem(s.As(domain.Shop), code, nil).Code())
	})
}

func TestACashierServesOneMerchant(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		merchant, err := s.App.Merchants.Create(t.Context(), domain.System(), merchants.Details{Name: new("Corner Café")})
		require.NoError(t, err)
		_, key, err := s.App.Auth.CreateKey(t.Context(), domain.System(), "till", domain.Cashier, &merchant.ID)
		require.NoError(t, err)
		till := s.Bearer(key)
		ours := s.Buyer("kim").Buy(s.Sale(nil, vars{"merchantId": merchant.ID}).VoucherID, "a")
		theirs := s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "a")

		lookUp := func(code string) string {
			return till.Must(`query($code: String!) { orderByCode(code: $code) { id } }`, vars{"code": code}).String("orderByCode.id")
		}
		assert.Equal(t, ours.OrderID, lookUp(ours.VoucherCode))
		assert.Empty(t, lookUp(theirs.VoucherCode))
		assert.Equal(t, domain.WrongMerchant, redeem(till, theirs.VoucherCode, nil).Code())
		assert.Equal(t, won, redeem(till, ours.VoucherCode, nil).Code())
	})
}

func TestAPaymentForAnOrderThatTheDatabaseHasLostIsKept(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		lost := s.Buyer("kim").Buy(s.Sale(nil, priced(vars{})).VoucherID, "a").OrderID
		ctx, db := t.Context(), s.App.DB
		require.NoError(t, db.Tx(ctx, func(tx *ent.Tx) error { return tx.Order.DeleteOneID(number(lost)).Exec(ctx) }))

		assert.Equal(t, domain.NotFound, payInFull(s, lost).Code())
		assert.Contains(t, s.As(domain.Owner).Must(`{ auditLog(first: 1) { nodes { action } } }`, nil).JSON("auditLog"), "payment_unmatched")
	})
}
