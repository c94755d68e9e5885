package app

import (
	"errors"

	"doorbuster/internal/payments"
	"doorbuster/internal/payments/pretend"
	"doorbuster/internal/payments/stripe"
	"doorbuster/internal/platform/origin"
)

// paymentProvider is nil if the shop takes payments by itself.
func (c Config) paymentProvider() (payments.Provider, error) {
	switch {
	case c.Stripe.Key != "" && c.PublicURL == "":
		return nil, errors.New("--stripe-key needs --public-url, the address to which Stripe sends buyers back")
	case c.Stripe.Key != "":
		return stripe.New(c.Stripe)
	case c.Stripe != stripe.Config{}:
		return nil, errors.New("--stripe-webhook-secret and --stripe-api-url need --stripe-key")
	case c.PretendPaymentsFor != "":
		return pretend.New(c.PretendPaymentsFor), nil
	}
	return nil, nil
}

func (a *App) wirePayments(where *origin.Site) error {
	provider, err := a.Config.paymentProvider()
	if err != nil {
		return err
	}
	if provider != nil {
		a.Sales.PaymentProvider = provider.Name()
	}
	var publicURL string
	if a.Config.PublicURL != "" {
		publicURL = where.BaseURL(nil)
	}
	a.Checkouts = payments.New(payments.Config{
		DB: a.DB, Redis: a.Redis.UniversalClient, Sales: a.Sales, Clock: a.Clock, Log: a.Config.Log,
		Provider: provider, PublicURL: publicURL,
	})
	return nil
}
