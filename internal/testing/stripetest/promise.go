package stripetest

import (
	"context"
	"errors"
	"fmt"

	"doorbuster/ent"
	"doorbuster/ent/payment"
	"doorbuster/internal/domain"
)

// CheckPromise says where a shop's records and the books disagree: every sum taken must have bought an order that
// stands, or have been refunded, and no order may have been paid twice. It suits currencies with two decimals, and a
// shop whose staff have left the dashboard alone.
func (s *Server) CheckPromise(ctx context.Context, shop *ent.Client) (problems error) {
	books := s.Books()
	shares, err := shop.Payment.Query().Where(payment.ProviderNotNil()).All(ctx)
	if err != nil {
		return err
	}
	records, paid := map[string]Entry{}, map[int64]bool{}
	for _, share := range shares {
		entry := records[share.Reference]
		entry.Taken += share.AmountMinor
		order, err := shop.Order.Get(ctx, share.OrderID)
		switch {
		case err != nil:
			return err
		case paid[order.ID]:
			problems = errors.Join(problems, fmt.Errorf("order %d was charged twice", order.ID))
		case share.Status == domain.Refunded:
			entry.Refunded += share.AmountMinor
		case share.Status != domain.Accepted || !order.Status.HasCode():
			problems = errors.Join(problems, fmt.Errorf("order %d is %s and its payment %s", order.ID, order.Status, share.Status))
		}
		records[share.Reference], paid[order.ID] = entry, true
	}
	for reference, truth := range books {
		if record := records[reference]; record.Taken != truth.Taken || record.Refunded != truth.Refunded {
			problems = errors.Join(problems, fmt.Errorf("%s is %+v at Stripe, but %+v in the shop", reference, truth, record))
		}
	}
	if len(records) > len(books) {
		problems = errors.Join(problems, fmt.Errorf("the shop has %d payments, and Stripe only %d", len(records), len(books)))
	}
	return problems
}
