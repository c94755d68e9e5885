package payments

import (
	"context"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/payment"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/store/database"
)

const (
	keyCheckTimeout = 5 * time.Second
	maxFlagged      = 100
)

// Status is what staff see of the provider.
type Status struct {
	Provider string
	Account
	// KeyProblem is nil if the key works.
	KeyProblem         *string
	WebhookURL         *string
	WebhookLastHeardAt *time.Time
}

// Status tries the key. It gives nil if there is no provider.
func (s *Service) Status(ctx context.Context) (*Status, error) {
	if s == nil || s.Provider == nil {
		return nil, nil
	}
	feed, err := s.feed(ctx)
	if err != nil {
		return nil, database.Explain(err)
	}
	status := &Status{Provider: s.actor.Name, Account: s.Provider.Account(), WebhookLastHeardAt: feed.HeardAt}
	if status.WebhookPath != "" {
		status.WebhookURL = new(s.PublicURL + status.WebhookPath)
	}
	ctx, cancel := context.WithTimeout(ctx, keyCheckTimeout)
	defer cancel()
	if err := s.Provider.CheckKey(ctx); err != nil {
		status.KeyProblem = new(err.Error())
	}
	return status, nil
}

// Flagged gives the orders of the latest payments that have a notice.
func (s *Service) Flagged(ctx context.Context) ([]*ent.Order, error) {
	flagged, err := s.DB.Payment.Query().Where(payment.NoticeNotNil()).
		Order(payment.ByID(entsql.OrderDesc())).Limit(maxFlagged).All(ctx)
	if err != nil {
		return nil, database.Explain(err)
	}
	ids := make([]int64, len(flagged))
	for i, p := range flagged {
		ids[i] = p.OrderID
	}
	orders, err := s.readOrders(ctx, ids)
	slices.Reverse(orders)
	return orders, database.Explain(err)
}

// PaymentURL is where staff can see a payment at the provider, or nil.
func (s *Service) PaymentURL(p *ent.Payment) *string {
	if s == nil || p.Provider == nil || *p.Provider != s.actor.Name {
		return nil
	}
	if url := s.Provider.PaymentURL(p.Reference); url != "" {
		return &url
	}
	return nil
}

// PriceWarnings says which of a campaign's prices the provider probably cannot charge.
func (s *Service) PriceWarnings(c *ent.Campaign, vouchers []*ent.Voucher) (warnings []messages.Text) {
	if !s.Serves(c) {
		return nil
	}
	for _, v := range vouchers {
		if v.PriceMinor == 0 {
			continue
		}
		if problem := s.Provider.CheckPrice(v.PriceMinor, v.Currency); problem != nil {
			warnings = append(warnings, messages.New("payments.priceWarning", "Title", v.Title, "Problem", problem.Text))
		}
	}
	return warnings
}
