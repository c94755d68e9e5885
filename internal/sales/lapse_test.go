package sales_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/ent/order"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/webhooktest"
)

// listen adds a receiver, and gives a function that lists the types of the events stored for it so far.
func listen(t *testing.T, s *apptest.Shop, events ...string) func() []string {
	s.As(domain.Owner).Must(`mutation($url: String!, $events: [String!]!) {
		createWebhook(url: $url, events: $events) { userErrors { code message } } }`,
		vars{"url": webhooktest.Start(t).URL, "events": events})
	return func() []string {
		return s.App.DB.Delivery.Query().Order(delivery.ByID()).Select(delivery.FieldEvent).StringsX(t.Context())
	}
}

func extend(s *apptest.Shop, which vars, until time.Time) *apptest.Answer {
	return settled(s.As(domain.Manager), `mutation($order: ID, $voucher: ID, $until: DateTime!) {
		r: extendValidity(orderId: $order, voucherId: $voucher, validUntil: $until) { changed `+problem+` } }`,
		vars{"order": which["order"], "voucher": which["voucher"], "until": until})
}

func readValidity(s *apptest.Shop, id string) *apptest.Answer {
	return s.As(domain.Owner).Must(`query($id: ID!) { o: order(id: $id) { status lapsed validUntil refundDue } }`, vars{"id": id})
}

func TestALapsedOrderSaysSoOnceAndCanBeRevived(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		events := listen(t, s, "order.lapsed", "order.extended", "order.cancelled")
		until := s.Clock.Freeze().Add(time.Minute)
		sale := s.Sale(nil, vars{"validUntil": until})
		unused, used := s.Buyer("kim").Buy(sale.VoucherID, "a"), s.Buyer("lee").Buy(sale.VoucherID, "a")
		redeem(s.As(domain.Cashier), used.VoucherCode, nil).OK()

		s.Clock.Set(until.Add(-time.Microsecond))
		sweep(t, s)
		assert.False(t, readValidity(s, unused.OrderID).Bool("o.lapsed"))
		s.Clock.Set(until)
		assert.True(t, readValidity(s, unused.OrderID).Bool("o.lapsed"))
		sweep(t, s)
		assert.Equal(t, []string{"order.lapsed"}, events())
		assert.False(t, readValidity(s, used.OrderID).Bool("o.lapsed"))
		assert.Equal(t, 8, s.Remaining(sale.VoucherID))

		later, one := until.Add(time.Minute), vars{"order": unused.OrderID}
		assert.Equal(t, 1, extend(s, one, later).OK().Int("r.changed"))
		assert.Equal(t, 0, extend(s, one, later).OK().Int("r.changed"))
		assert.False(t, readValidity(s, unused.OrderID).Bool("o.lapsed"))
		assert.Equal(t, domain.InvalidInput, extend(s, one, later.Add(-time.Second)).Code(), "it never shortens")
		assert.Equal(t, domain.InvalidInput, extend(s, vars{"voucher": sale.VoucherID}, until).Code(), "the time has passed")
		assert.Equal(t, domain.InvalidInput, extend(s, nil, later).Code())
		assert.Equal(t, domain.InvalidState, extend(s, vars{"order": used.OrderID}, later).Code())
		assert.Equal(t, domain.NotFound, extend(s, vars{"voucher": "999"}, later).Code())
		s.Clock.Set(later)
		sweep(t, s)
		assert.Equal(t, []string{"order.lapsed", "order.extended", "order.lapsed"}, events())
	})
}

func TestAReturnedOrderIsRefundedAndItsUnitGoesToTheWaitingList(t *testing.T) {
	for name, withReceiver := range map[string]bool{"alone": false, "with a receiver": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := apptest.Embedded(t)
			until := s.Clock.Freeze().Add(time.Minute)
			sale := s.Sale(vars{"waitingList": true}, priced(vars{"stock": 1, "validUntil": until, "returnWhenLapsed": true}))
			id, bought := vars{"id": sale.VoucherID}, s.Buyer("kim").Buy(sale.VoucherID, "a")
			payInFull(s, bought.OrderID).OK()
			s.Buyer("lee").Must(`mutation($id: ID!) { joinQueue(voucherId: $id) { `+problem+` } }`, id)
			s.As(domain.Owner).Must(`mutation($id: ID!) {
				updateVoucher(id: $id, changes: {validUntil: null, returnWhenLapsed: false}) { `+problem+` } }`, id)
			var events func() []string
			if withReceiver {
				events = listen(t, s, "order.lapsed", "order.cancelled", "order.refund_due")
			}

			s.Clock.Set(until)
			sweep(t, s)
			returned := readValidity(s, bought.OrderID)
			assert.Equal(t, "CANCELLED", returned.String("o.status"))
			assert.True(t, returned.Bool("o.lapsed"))
			assert.True(t, returned.Bool("o.refundDue"))
			assert.Equal(t, 1, stored(t, s, sale).Pending)
			assert.Equal(t, domain.InvalidState, extend(s, vars{"order": bought.OrderID}, until.Add(time.Hour)).Code())
			if withReceiver {
				assert.Equal(t, []string{"order.lapsed", "order.cancelled", "order.refund_due"}, events())
			}
			requireSound(t, s.App.DB)
		})
	}
}

func TestRedeemingExtendingAndLapsingHaveOneWinner(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		const orders = 16
		until := s.Clock.Freeze().Add(time.Minute)
		sale := s.Sale(nil, vars{"stock": orders, "validUntil": until, "returnWhenLapsed": true})
		bought := make([]apptest.Purchase, orders)
		for i := range bought {
			bought[i] = s.Buyer(buyerName(i)).Buy(sale.VoucherID, "a")
		}
		cashier, answers := s.As(domain.Cashier), make([]domain.Code, 2*orders)
		s.Key(domain.Manager)
		atOnce(len(answers), func(i int) domain.Code {
			if i%2 == 0 {
				answers[i] = redeem(cashier, bought[i/2].VoucherCode, nil).Code()
			} else {
				answers[i] = extend(s, vars{"order": bought[i/2].OrderID}, until.Add(time.Hour)).Code()
			}
			s.Clock.Set(until) // The first answer brings the lapse, with the other requests under way.
			_, _ = s.App.Sales.Sweep(t.Context())
			return answers[i]
		})
		sweep(t, s)
		for i, o := range bought {
			want := "CANCELLED"
			if answers[2*i] == won {
				want = "REDEEMED"
			} else if answers[2*i+1] == won {
				want = "CONFIRMED"
			}
			assert.Equal(t, want, readValidity(s, o.OrderID).String("o.status"))
		}
	})
}

func TestMoreThanAChunkOfOrdersIsExtendedAndLapses(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		const orders = 1001
		until := s.Clock.Freeze().Add(time.Minute)
		sale := s.Sale(nil, vars{"stock": orders, "validUntil": until, "returnWhenLapsed": true})
		s.Buyer("kim").Buy(sale.VoucherID, "a").OK()
		execute(t, s, `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
			INSERT INTO orders (id, voucher_id, buyer_id, slot, status, source, title, price_minor, currency, code_key,
				valid_until, lapses_at, terms, created_at, confirmed_at, refund_due, version)
			SELECT i, voucher_id, 'b' || i, 1, status, source, title, 0, currency, 'C' || i,
				valid_until, lapses_at, terms, created_at, confirmed_at, false, 1 FROM n, orders;
			UPDATE vouchers SET confirmed = stock, remaining = 0`)

		later, all := until.Add(time.Minute), vars{"voucher": sale.VoucherID}
		assert.Equal(t, orders, extend(s, all, later).OK().Int("r.changed"))
		assert.Zero(t, extend(s, all, later).OK().Int("r.changed"))
		log := s.As(domain.Owner).Must(`{ auditLog { nodes { action } } }`, nil).JSON("auditLog")
		assert.Equal(t, 1, strings.Count(log, "voucher.orders_extended"))
		s.Clock.Set(until)
		sweep(t, s)
		assert.Zero(t, s.Remaining(sale.VoucherID))
		s.Clock.Set(later)
		sweep(t, s)
		assert.Equal(t, orders, s.Remaining(sale.VoucherID))
		assert.Nil(t, stored(t, s, sale).NextLapse)
	})
}

func execute(t *testing.T, s *apptest.Shop, statements string) {
	require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
		_, err := tx.ExecContext(t.Context(), statements)
		return err
	}))
}

func TestAnUpgradeAnnouncesOnlyLapsesThatAreStillToCome(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		now := s.Clock.Freeze()
		sale := s.Sale(nil, vars{"validUntil": now.Add(time.Hour)})
		old, running := s.Buyer("kim").Buy(sale.VoucherID, "a"), s.Buyer("lee").Buy(sale.VoucherID, "a")
		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			return tx.Order.Update().Where(order.ID(number(old.OrderID))).SetValidUntil(now.Add(-time.Hour)).Exec(t.Context())
		}))
		events := listen(t, s, "order.lapsed")

		dialect := "sqlite"
		if s.App.Config.Database.URL != "" {
			dialect = "postgres"
		}
		migration, err := os.ReadFile("../store/database/migrations/" + dialect + "/0004_terms_of_use.sql")
		require.NoError(t, err)
		_, corrections, _ := strings.Cut(string(migration), "\n\n")
		execute(t, s, `UPDATE orders SET lapses_at = NULL; UPDATE vouchers SET next_lapse = NULL;
			DROP INDEX order_voucher_id_lapses_at;`+corrections)

		s.Clock.Advance(time.Hour)
		sweep(t, s)
		assert.Len(t, events(), 1)
		assert.Contains(t, s.App.DB.Delivery.Query().OnlyX(t.Context()).Body, running.OrderID)
		assert.True(t, readValidity(s, old.OrderID).Bool("o.lapsed"))
	})
}

func TestABuyerReturnsAPaidOrderOnlyOnItsOwnTermsAndInTime(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	until := s.Clock.Freeze().Add(time.Minute)
	sale := s.Sale(nil, priced(vars{"validUntil": until, "perBuyerLimit": 9, "buyerMayReturn": true}))
	kim := s.Buyer("kim")
	paid := func(key string) (id, code string) {
		id = kim.Buy(sale.VoucherID, key).OrderID
		return id, payInFull(s, id).OK().String("r.order.code")
	}
	returned, _ := paid("a")
	late, _ := paid("b")
	used, code := paid("c")
	redeem(s.As(domain.Cashier), code, nil).OK()
	s.As(domain.Owner).Must(`mutation($id: ID!) { updateVoucher(id: $id, changes: {buyerMayReturn: false}) { `+problem+` } }`,
		vars{"id": sale.VoucherID})
	final, _ := paid("d")

	assert.Equal(t, domain.NotFound, cancel(s.Buyer("lee"), returned).Code())
	cancel(kim, returned).OK()
	assert.True(t, readValidity(s, returned).Bool("o.refundDue"))
	assert.Equal(t, domain.InvalidState, cancel(kim, used).Code())
	assert.Equal(t, domain.InvalidState, cancel(kim, final).Code())
	s.Clock.Set(until)
	assert.Contains(t, cancel(kim, late).Problem().Message, "lapsed")
	assert.False(t, readValidity(s, returned).Bool("o.lapsed"), "it was given back in time")
	requireSound(t, s.App.DB)
}
