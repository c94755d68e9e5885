package acceptance_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

// plannedPurchase selects every field that a plan can write.
const plannedPurchase = `mutation($voucher: ID!, $key: String! = "k", $quantity: Int) {
	bought: purchaseVoucher(voucherId: $voucher, quantity: $quantity, idempotencyKey: $key) {
		__typename
		order { id ...terms ... on Order { id again: id price { currency } } }
		order { buyerId status source code cancellable createdAt expiresAt confirmedAt redeemedAt refundDue version __typename }
		userErrors { code message field __typename }
	}
}
fragment terms on Order { title price { amount } faceValue { __typename amount currency } validFrom validUntil voucher { id __typename } }`

func TestAPlannedPurchaseAnswersAsGqlgenDoes(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	const buyer = `"名\<`
	kim, owner, now := s.Buyer(buyer).With("Accept-Language", "zh"), s.As(domain.Owner), s.Clock.Now()
	unplanned := strings.Replace(plannedPurchase, "userErrors", "userErrors @include(if: true)", 1)
	compare := func(c *apptest.Client, vars apptest.Vars, want string) *apptest.Answer {
		t.Helper()
		c = c.With("X-Request-Id", "same")
		answer := c.Do(plannedPurchase, vars)
		assert.Equal(t, c.Do(unplanned, vars).Body, answer.Body)
		assert.Contains(t, answer.Body, want)
		return answer
	}

	free := apptest.Vars{"voucher": s.Sale(nil, apptest.Vars{"stock": 1}).VoucherID}
	code := compare(kim, free, "CONFIRMED").String("bought.order.code")
	s.Clock.Advance(time.Minute)
	owner.Must(`mutation($code: String!) { redeemCode(code: $code) { userErrors { code } } }`, apptest.Vars{"code": code})
	compare(kim, free, "REDEEMED")
	compare(s.Buyer("lee"), free, "SOLD_OUT")

	paid := apptest.Vars{"voucher": s.Sale(nil, apptest.Vars{
		"title": "\"茶\"\n<b>", "price": apptest.Money("1.250", "KWD"), "faceValue": apptest.Money("5800", "JPY"),
		"validFrom": now.Add(time.Hour), "validUntil": now.Add(48 * time.Hour),
	}).VoucherID}
	order := apptest.Vars{"id": compare(kim, paid, "PENDING").String("bought.order.id")}
	s.Clock.Advance(time.Minute)
	owner.Must(`mutation($id: ID!) {
		confirmPayment(orderId: $id, reference: "p", amount: {amount: "1.250", currency: "KWD"}) { userErrors { code } }
	}`, order)
	compare(kim, paid, "CONFIRMED")
	owner.Must(`mutation($id: ID!) { cancelOrder(orderId: $id) { userErrors { code } } }`, order)
	compare(kim, paid, `"refundDue":true`)

	compare(kim, apptest.Vars{"voucher": free["voucher"], "key": "other"}, "LIMIT_REACHED")
	compare(kim, apptest.Vars{"voucher": free["voucher"], "key": ""}, `["idempotencyKey"]`)
	compare(kim, apptest.Vars{"voucher": 999}, "NOT_FOUND")
	compare(kim, apptest.Vars{"voucher": "x"}, `["voucherId"]`)
	compare(kim, apptest.Vars{"voucher": free["voucher"], "quantity": 0}, `["quantity"]`)
	compare(kim, apptest.Vars{"voucher": free["voucher"], "quantity": nil}, `["quantity"]`)
	compare(owner, free, "FORBIDDEN")
	for _, key := range []string{"outage", "error"} {
		compare(faultyShop(t).Buyer(buyer), apptest.Vars{"voucher": 1, "key": key}, `"path":["bought"]`)
	}
}

func TestAPlannedPurchaseTakesArgumentsThatAreWrittenOut(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	voucher, kim := s.Sale(nil, apptest.Vars{"stock": 10, "perBuyerLimit": 5}).VoucherID, s.Buyer("kim")
	for _, arguments := range []string{`idempotencyKey: "one"`, `quantity: 3, idempotencyKey: """three"""`} {
		kim.Must(`mutation { purchaseVoucher(`+arguments+`, voucherId: `+voucher+`) { order { id } userErrors { code } } }`, nil)
	}
	assert.Equal(t, 6, kim.Must(`{ voucher(id: `+voucher+`) { remaining } }`, nil).Int("voucher.remaining"))
}

func TestAPlannedPurchaseThatFailsRunsOnce(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	var runs atomic.Int64
	s.App.Resolver.Purchase = func(_ context.Context, _ domain.Caller, _ int64, key string) (*ent.Order, error) {
		if runs.Add(1); key == "panic" {
			panic(key)
		}
		return nil, errors.New(key)
	}
	for _, key := range []string{"error", "panic"} {
		answer := s.Buyer("kim").Do(plannedPurchase, apptest.Vars{"voucher": 1, "key": key})
		assert.Equal(t, domain.Internal, answer.Code())
		assert.Contains(t, answer.Body, `"path":["bought"]`)
		assert.EqualValues(t, 1, runs.Swap(0))
	}
}
