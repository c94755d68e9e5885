package stripe

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	sdk "github.com/stripe/stripe-go/v85"

	"doorbuster/internal/payments"
	"doorbuster/internal/testing/testenv"
)

// stripe-mock checks each request against Stripe's own description of its API. It keeps no state.
func TestStripeMockAcceptsEveryRequest(t *testing.T) {
	p, err := New(Config{Key: "sk_test_123", APIURL: testenv.StripeMock(t)})
	require.NoError(t, err)
	ctx := t.Context()
	only := func(_ any, err error) error { return err }

	bill := payments.Bill{
		Key: "doorbuster_A", Currency: "USD", PaidURL: "https://sale.example.com/paid", BackURL: "https://sale.example.com/back",
		Lines: []payments.Line{{Title: "双人午餐 & more", PriceMinor: 1990, Quantity: 2}, {Title: "Tea", PriceMinor: 300, Quantity: 1}},
	}
	session, err := p.OpenSession(ctx, bill)
	require.NoError(t, err)
	require.NotEmpty(t, session.ID)
	assert.NoError(t, only(p.Session(ctx, session.ID)))
	assert.NoError(t, only(p.client.V1CheckoutSessions.Expire(ctx, session.ID, nil)))
	assert.NoError(t, only(p.Refund(ctx, "pi_1", payments.Refund{Key: "doorbuster_B", OrderID: 1, AmountMinor: 300, Currency: "USD"})))
	assert.NoError(t, only(p.Reversals(ctx, "pi_1")))
	assert.NoError(t, only(p.Events(ctx, time.Now())))
	assert.NoError(t, p.CheckKey(ctx))

	wrong := &sdk.RefundCreateParams{}
	wrong.AddExtra("no_such_parameter", "1")
	_, err = p.client.V1Refunds.Create(ctx, wrong)
	assert.ErrorAs(t, p.explain(err), new(*payments.Refusal), "the mock does refuse a wrong request")
}

func TestABadSettingIsNamedAndNotShown(t *testing.T) {
	_, err := New(Config{Key: "pk_test_public"})
	require.ErrorContains(t, err, "--stripe-key")
	require.NotContains(t, err.Error(), "pk_test_public")
	_, err = New(Config{Key: "sk_test_1\n", APIURL: "api.stripe.com"})
	require.ErrorContains(t, err, "--stripe-api-url")
}
