package stripe

import (
	"context"
	"errors"
	"strings"

	sdk "github.com/stripe/stripe-go/v85"

	"doorbuster/internal/payments"
)

// OpenSession names no payment methods, so the page offers those that are turned on in the dashboard.
func (p *Provider) OpenSession(ctx context.Context, bill payments.Bill) (payments.Session, error) {
	params := &sdk.CheckoutSessionCreateParams{
		Mode: new("payment"), ClientReferenceID: &bill.Key, SuccessURL: &bill.PaidURL, CancelURL: &bill.BackURL,
		// The sum paid must be the orders' own, in their currency.
		AdaptivePricing: &sdk.CheckoutSessionCreateAdaptivePricingParams{Enabled: new(false)},
		PaymentMethodOptions: &sdk.CheckoutSessionCreatePaymentMethodOptionsParams{
			WeChatPay: &sdk.CheckoutSessionCreatePaymentMethodOptionsWeChatPayParams{Client: new("web")},
		},
	}
	params.SetIdempotencyKey(bill.Key)
	for _, line := range bill.Lines {
		amount, problem := toStripe(line.PriceMinor, bill.Currency)
		if problem != nil {
			return payments.Session{}, &payments.Refusal{Reason: problem.Error()}
		}
		params.LineItems = append(params.LineItems, &sdk.CheckoutSessionCreateLineItemParams{
			Quantity: &line.Quantity,
			PriceData: &sdk.CheckoutSessionCreateLineItemPriceDataParams{
				Currency: new(strings.ToLower(bill.Currency)), UnitAmount: &amount,
				ProductData: &sdk.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: &line.Title},
			},
		})
	}
	return p.session(p.client.V1CheckoutSessions.Create(ctx, params))
}

// Session fetches a session.
func (p *Provider) Session(ctx context.Context, id string) (payments.Session, error) {
	// Only its payment says whether a delayed method has failed.
	params := &sdk.CheckoutSessionRetrieveParams{Expand: []*string{new("payment_intent")}}
	return p.session(p.client.V1CheckoutSessions.Retrieve(ctx, id, params))
}

// ExpireSession fetches a session that Stripe refuses to expire, since it is either paid or expired already.
func (p *Provider) ExpireSession(ctx context.Context, id string) (payments.Session, error) {
	session, err := p.session(p.client.V1CheckoutSessions.Expire(ctx, id, nil))
	if _, refused := errors.AsType[*payments.Refusal](err); refused {
		return p.Session(ctx, id)
	}
	return session, err
}

func (p *Provider) session(s *sdk.CheckoutSession, err error) (payments.Session, error) {
	if err != nil {
		return payments.Session{}, p.explain(err)
	}
	session := payments.Session{ID: s.ID, URL: s.URL}
	session.AmountMinor, session.Currency = fromStripe(s.AmountTotal, string(s.Currency))
	intent := s.PaymentIntent
	switch {
	case s.Status == sdk.CheckoutSessionStatusExpired:
		session.State = payments.Closed
	case s.Status != sdk.CheckoutSessionStatusComplete:
		session.State = payments.Open
	case intent == nil:
		session.State = payments.Processing
	case s.PaymentStatus == sdk.CheckoutSessionPaymentStatusPaid:
		session.State, session.Reference = payments.Paid, intent.ID
	case intent.Status == sdk.PaymentIntentStatusCanceled, intent.Status == sdk.PaymentIntentStatusRequiresPaymentMethod:
		session.State = payments.Closed
	default:
		session.State = payments.Processing
	}
	return session, nil
}
