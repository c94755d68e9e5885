package acceptance_test

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
	"doorbuster/internal/testing/webhooktest"
	"doorbuster/internal/webhooks"
)

// These ask the API for exactly what an event's data holds.
const (
	hookOrderQuery = `query($id: ID!) { data: order(id: $id) {
		id voucher { id title campaign { id } merchant { id } } buyerId status source title price { amount currency }
		faceValue { amount currency } validFrom validUntil code createdAt expiresAt confirmedAt redeemedAt redeemedBy
		payments { reference amount { amount currency } status reportedAt } refundDue version
	} }`
	hookVoucherQuery = `query($id: ID!) { data: voucher(id: $id) {
		id title campaign { id } merchant { id } description price { amount currency } faceValue { amount currency } status
		startsAt endsAt stock remaining perBuyerLimit holdSeconds validFrom validUntil codeSource version
	} }`
	hookPayMutation = `mutation($id: ID!, $reference: String!) {
		confirmPayment(orderId: $id, reference: $reference, amount: {amount: "8.20", currency: "USD"}) { order { code } userErrors { code } }
	}`
)

func TestEveryEventSpellsItsDataAsTheAPIDoes(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		now := s.Clock.Freeze()
		shop, all, few := s.As(domain.Shop), addHook(t, s, webhooks.EventTypes()...), addHook(t, s, "order.redeemed")
		sale := s.Sale(nil, apptest.Vars{
			"title": `<img src=x onerror=1> "咖啡" \`, "stock": 1, "price": apptest.Money("8.20", "USD"),
			"faceValue": apptest.Money("1.250", "KWD"), "validUntil": now.Add(48 * time.Hour),
		})
		seen := 0
		expect := func(types ...string) {
			t.Helper()
			var got []string
			for _, m := range all.Await(seen + len(types))[seen:] {
				got, seen = append(got, m.Type), seen+1
				query := hookOrderQuery
				if m.Type == "voucher.sold_out" {
					query = hookVoucherQuery
				}
				data, err := json.Marshal(m.Data)
				require.NoError(t, err)
				assert.JSONEq(t, shop.Must(query, apptest.Vars{"id": m.Data["id"]}).JSON("data"), string(data), m.Type)
				assert.Equal(t, s.Clock.Now(), m.Timestamp)
				assert.True(t, m.SignedWith(all.secret))
			}
			require.ElementsMatch(t, types, got)
		}
		buy := func(buyer string) (order apptest.Vars) {
			t.Helper()
			apptest.Eventually(t, "the unit is on sale", func() bool {
				order = apptest.Vars{"id": s.Buyer(buyer).Buy(sale.VoucherID, "key").OrderID, "reference": "ch_" + buyer}
				return order["id"] != ""
			})
			expect("order.created", "voucher.sold_out")
			return order
		}

		buy("=1+1")
		s.Clock.Advance(15 * time.Minute)
		expect("order.expired")

		order := buy("kim")
		shop.Must(hookPayMutation, order)
		expect("order.confirmed")
		shop.Must(`mutation($id: ID!) { cancelOrder(orderId: $id) { userErrors { code } } }`, order)
		expect("order.cancelled", "order.refund_due")
		shop.Must(`mutation($id: ID!, $reference: String!) { recordRefund(orderId: $id, paymentReference: $reference) { userErrors { code } } }`, order)
		expect("order.refunded")

		order = buy("lee")
		code := shop.Must(hookPayMutation, order).String("confirmPayment.order.code")
		expect("order.confirmed")
		shop.Must(`mutation($code: String!) { redeemCode(code: $code) { userErrors { code } } }`, apptest.Vars{"code": code})
		expect("order.redeemed")

		// Repeats and refusals are not events.
		shop.Must(hookPayMutation, order)
		s.Buyer("lee").Buy(sale.VoucherID, "key").OK()
		assert.Equal(t, domain.SoldOut, s.Buyer("max").Buy(sale.VoucherID, "key").Code())
		assert.Equal(t, seen, all.deliveries(s, apptest.Vars{}).Int("list.totalCount"))
		assert.Equal(t, []string{"order.redeemed"}, few.deliveries(s, apptest.Vars{}).Strings("list.nodes.*.event"))
	})
}

func TestEventsSayWhereAnOrderCameFrom(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		h, soldOut := addHook(t, s, "order.created"), addHook(t, s, "voucher.sold_out")
		sale := s.Sale(apptest.Vars{"allocation": "DRAW", "drawAt": s.Clock.Now().Add(time.Hour)}, apptest.Vars{"stock": 1})
		for _, buyer := range []string{"kim", "lee"} {
			s.Buyer(buyer).Must(`mutation($id: ID!) { joinQueue(voucherId: $id) { userErrors { code } } }`, apptest.Vars{"id": sale.VoucherID})
		}
		s.Clock.Advance(time.Hour)
		won := h.Await(1)[0].Data
		assert.Equal(t, "SOLD_OUT", soldOut.Await(1)[0].Data["status"])
		s.As(domain.Shop).Must(`mutation($id: ID!) { cancelOrder(orderId: $id) { userErrors { code } } }`, apptest.Vars{"id": won["id"]})
		served := h.Await(2)[1].Data
		s.Buyer("max").Buy(s.Sale(nil, nil).VoucherID, "key").OK()
		bought := h.Await(3)[2].Data

		assert.Equal(t, []any{"DRAW", "WAITING_LIST", "PURCHASE"}, []any{won["source"], served["source"], bought["source"]})
		assert.ElementsMatch(t, []any{"kim", "lee"}, []any{won["buyerId"], served["buyerId"]})
	})
}

func TestAReceiverCanReadTheOrderBackFromAnotherServerAtOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		const buyers = 20
		h, sale := addHook(t, s, "order.created"), s.Sale(nil, apptest.Vars{"stock": buyers})
		shop := s.As(domain.Shop).On(s.Second())
		read := make(chan string, buyers)
		h.Answer(func(_ http.ResponseWriter, _ *http.Request, m webhooktest.Message) {
			read <- shop.Do(hookOrderQuery, apptest.Vars{"id": m.Data["id"]}).String("data.id")
		})
		var bought, found []string
		for i := range buyers {
			bought = append(bought, s.Buyer(string(rune('a'+i))).Buy(sale.VoucherID, "key").OrderID)
		}
		h.Await(buyers)
		for range buyers {
			found = append(found, <-read)
		}
		assert.NotContains(t, found, "")
		assert.ElementsMatch(t, bought, found)
	})
}

func TestAnEventOutlivesAServerKilledJustAfterTheCommit(t *testing.T) {
	dbtest.EachConfig(t, func(t *testing.T, db database.Config) {
		cfg, stores := app.Config{Database: db}, []string{"--data-dir", db.DataDir}
		if db.URL != "" {
			cfg.RedisURL = testenv.Redis(t)
			stores = []string{"--database-url", db.URL, "--redis-url", cfg.RedisURL}
		}
		process := testenv.Serve(t, append(slices.Clone(stores), "--webhook-allow-private")...)
		create := exec.CommandContext(t.Context(), testenv.Binary(t), append([]string{"key", "create", "--name", "first", "--role", "owner"}, stores[:2]...)...)
		create.Env = testenv.Environment()
		key, err := create.Output()
		require.NoError(t, err)
		s := apptest.Remote(t, process.URL(), strings.TrimSpace(string(key)))
		h := addHook(t, s, "order.created")
		h.Answer(webhooktest.Hang) // Even if it is sent before the kill, it is not delivered.

		order := s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "key")
		require.NoError(t, process.Kill())
		order.OK()

		after := make(chan webhooktest.Message, 2)
		h.Answer(func(_ http.ResponseWriter, _ *http.Request, m webhooktest.Message) { after <- m })
		restarted := apptest.Start(t, cfg)
		restarted.Clock.Advance(time.Minute) // Past any claim of the dead server.
		apptest.Eventually(t, "the event is delivered", func() bool {
			return h.deliveries(restarted, apptest.Vars{}).String("list.nodes.0.status") == "DELIVERED"
		})
		m := <-after
		assert.Equal(t, order.OrderID, m.Data["id"])
		assert.True(t, m.SignedWith(h.secret))
	})
}
