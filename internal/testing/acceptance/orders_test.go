package acceptance_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func filterOrders(c *apptest.Client, filter apptest.Vars) *apptest.Answer {
	return c.Do(`query($filter: OrderFilter) { orders(filter: $filter) { totalCount nodes { id code } } }`, apptest.Vars{"filter": filter})
}

func assertListed(t *testing.T, c *apptest.Client, filter apptest.Vars, ids ...string) {
	t.Helper()
	answer := filterOrders(c, filter).OK()
	assert.Equal(t, ids, answer.Strings("orders.nodes.*.id"), "%v", filter)
	assert.EqualValues(t, len(ids), answer.Get("orders.totalCount"), "%v", filter)
}

// actOnOrder runs a mutation as the shop, a second after whatever came before.
func actOnOrder(s *apptest.Shop, call string) *apptest.Answer {
	s.Clock.Advance(time.Second)
	return s.As(domain.Shop).Do(`mutation { r: `+call+` { order { code } userErrors { code message } } }`, nil)
}

func payInDollars(s *apptest.Shop, id, reference, amount string) *apptest.Answer {
	return actOnOrder(s, `confirmPayment(orderId: "`+id+`", reference: "`+reference+`", amount: {amount: "`+amount+`", currency: "USD"})`)
}

func TestOrdersAreSeenOnlyByTheirBuyerAndStaff(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, kim, lee := s.Sale(nil, nil), s.Buyer("kim@example.com"), s.Buyer("lee")
		kims, lees := kim.Buy(sale.VoucherID, "k"), lee.Buy(sale.VoucherID, "k")
		read := func(c *apptest.Client) string {
			return c.Must(`query($id: ID!) { order(id: $id) { code } }`, apptest.Vars{"id": kims.OrderID}).JSON("order")
		}
		assert.Equal(t, `{"code":"`+kims.VoucherCode+`"}`, read(kim))
		assert.Equal(t, read(kim), read(s.As(domain.Shop)))
		assert.Equal(t, `{"code":null}`, read(s.As(domain.Viewer)))
		assert.Equal(t, "null", read(lee))

		assertListed(t, lee, nil, lees.OrderID)
		assertListed(t, lee, apptest.Vars{"campaignId": sale.CampaignID, "status": "CONFIRMED"}, lees.OrderID)
		assertListed(t, lee, apptest.Vars{"buyerId": "kim@example.com"})
		assertListed(t, s.As(domain.Viewer), nil, lees.OrderID, kims.OrderID)
		assertListed(t, s.As(domain.Viewer), apptest.Vars{"buyerId": " Kim@Example.com "}, kims.OrderID)
		assert.Equal(t, domain.Unauthenticated, filterOrders(s.Anonymous(), nil).Code())
		assert.Equal(t, domain.Forbidden, filterOrders(s.As(domain.Cashier), nil).Code())
	})
}

func TestOrderIDsPast2To53KeepTheirDigits(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		const id, neighbour = "9007199254740993", "9007199254740992"
		sale, viewer := s.Sale(nil, nil), s.As(domain.Viewer)
		for buyer, newID := range map[string]string{"kim": id, "lee": neighbour} {
			bought := s.Buyer(buyer).Buy(sale.VoucherID, "k")
			require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
				_, err := tx.ExecContext(t.Context(), "UPDATE orders SET id = "+newID+" WHERE id = "+bought.OrderID)
				return err
			}))
		}
		for _, written := range []string{`"` + id + `"`, id} {
			assert.Contains(t, viewer.Must(`{ order(id: `+written+`) { id buyerId } }`, nil).Body, `{"id":"`+id+`","buyerId":"kim"}`)
		}
		assert.Equal(t, "kim", viewer.Must(`query($id: ID!) { order(id: $id) { buyerId } }`, apptest.Vars{"id": int64(9007199254740993)}).String("order.buyerId"))

		const page = `query($after: String) { orders(first: 1, after: $after, filter: {status: CONFIRMED}) { nodes { id } pageInfo { endCursor } } }`
		first := viewer.Must(page, nil)
		second := viewer.Must(page, apptest.Vars{"after": first.String("orders.pageInfo.endCursor")})
		assert.Equal(t, []string{id, neighbour}, []string{first.String("orders.nodes.0.id"), second.String("orders.nodes.0.id")})
	})
}

func TestOrdersCanBeReconciled(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Freeze()
		cafe := addMerchant(s, "Cafe").OK().String("createMerchant.merchant.id")
		price := apptest.Money("5", "USD")
		sale, other := s.Sale(nil, apptest.Vars{"price": price, "merchantId": cafe}), s.Sale(nil, apptest.Vars{"price": price})
		used, cancelled := s.Buyer("kim").Buy(sale.VoucherID, "k").OrderID, s.Buyer("lee").Buy(sale.VoucherID, "k").OrderID
		short := s.Buyer("kim").Buy(other.VoucherID, "k").OrderID

		payInDollars(s, cancelled, "p1", "5").OK()
		code := payInDollars(s, used, "p2", "5").OK().String("r.order.code")
		paid := s.Clock.Now()
		require.Equal(t, domain.AmountMismatch, payInDollars(s, short, "p3", "4").Code())
		actOnOrder(s, `redeemCode(code: "`+code+`")`).OK()
		redeemed := s.Clock.Now()
		actOnOrder(s, `cancelOrder(orderId: "`+cancelled+`")`).OK()

		viewer := s.As(domain.Viewer)
		assertListed(t, viewer, apptest.Vars{"merchantId": cafe}, cancelled, used)
		assertListed(t, viewer, apptest.Vars{"paymentReference": "p3"}, short)
		assertListed(t, viewer, apptest.Vars{"paidFrom": paid}, used)
		assertListed(t, viewer, apptest.Vars{"paidUntil": paid}, cancelled)
		assertListed(t, viewer, apptest.Vars{"paidUntil": redeemed}, used, cancelled)
		assertListed(t, viewer, apptest.Vars{"redeemedFrom": redeemed, "merchantId": cafe}, used)
		assertListed(t, viewer, apptest.Vars{"redeemedUntil": redeemed})
		assertListed(t, viewer, apptest.Vars{"refundDue": true}, short, cancelled)
		actOnOrder(s, `recordRefund(orderId: "`+cancelled+`", paymentReference: "p1")`).OK()
		assertListed(t, viewer, apptest.Vars{"refundDue": true}, short)
		assertListed(t, viewer, apptest.Vars{"refundDue": false, "campaignId": sale.CampaignID}, cancelled, used)
		assert.Equal(t, []string{"", code}, filterOrders(s.As(domain.Shop), apptest.Vars{"merchantId": cafe}).Strings("orders.nodes.*.code"))
	})
}

func TestOrderHistoryTellsWhoDidWhat(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Freeze()
		sale := s.Sale(nil, apptest.Vars{"price": apptest.Money("5", "USD"), "holdSeconds": 60})
		id := s.Buyer("kim").Buy(sale.VoucherID, "k").OrderID
		s.Clock.Advance(time.Minute)
		apptest.Eventually(t, "the hold runs out", func() bool { return s.Remaining(sale.VoucherID) == 10 })
		payInDollars(s, id, "late", "5").OK()
		require.Equal(t, domain.AlreadyPaid, payInDollars(s, id, "twice", "5").Code())
		actOnOrder(s, `recordRefund(orderId: "`+id+`", paymentReference: "twice")`).OK()
		actOnOrder(s, `cancelOrder(orderId: "`+id+`")`).OK()

		order := s.As(domain.Viewer).Must(`query($id: ID!) { order(id: $id) { payments { status } history { kind by payment { reference } } } }`, apptest.Vars{"id": id})
		assert.Equal(t, []string{"CREATED", "EXPIRED", "PAYMENT_REPORTED", "CONFIRMED", "PAYMENT_REPORTED", "REFUNDED", "CANCELLED"}, order.Strings("order.history.*.kind"))
		assert.Equal(t, []string{"", "", "shop", "shop", "shop", "shop", "shop"}, order.Strings("order.history.*.by"))
		assert.Equal(t, []string{"", "", "late", "", "twice", "twice", ""}, order.Strings("order.history.*.payment.reference"))
		assert.Equal(t, []string{"REFUND_DUE", "REFUNDED"}, order.Strings("order.payments.*.status"))
	})
}
