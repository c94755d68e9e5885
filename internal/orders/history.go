package orders

import (
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// Event is a step in an order's history.
type Event struct {
	// Kind is as the API spells it.
	Kind string
	At   time.Time
	// By names the account or key. It is nil for the buyer and the server.
	By      *string
	Payment *ent.Payment
}

// History tells an order's story, oldest first, from the times that it and its payments keep.
func History(o *ent.Order, payments []*ent.Payment) []Event {
	var events []Event
	add := func(kind string, at *time.Time, by *string, payment *ent.Payment) {
		if by != nil && *by == "" {
			by = nil
		}
		if at != nil {
			events = append(events, Event{kind, *at, by, payment})
		}
	}
	reported := func(refusals ...domain.Code) {
		for _, p := range payments {
			if slices.Contains(refusals, p.Refusal) {
				add("PAYMENT_REPORTED", &p.ReportedAt, &p.ReportedBy, p)
			}
		}
	}
	var confirmedBy *string
	if i := slices.IndexFunc(payments, func(p *ent.Payment) bool { return p.Refusal == "" }); i >= 0 {
		confirmedBy = &payments[i].ReportedBy
	}

	// Steps of one batch share an instant. They are added in the order in which they can follow each other.
	add("CREATED", &o.CreatedAt, nil, nil)
	add("EXPIRED", o.ExpiredAt, nil, nil)
	reported("", domain.AmountMismatch)
	add("CONFIRMED", o.ConfirmedAt, confirmedBy, nil)
	reported(domain.AlreadyPaid)
	add("REDEEMED", o.RedeemedAt, o.RedeemedBy, nil)
	add("CANCELLED", o.CancelledAt, o.CancelledBy, nil)
	reported(domain.PaymentTooLate)
	for _, p := range payments {
		add("REFUNDED", p.RefundedAt, p.RefundedBy, p)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.At.Compare(b.At) })
	// The clock of the server that made the order may be ahead of the others.
	created := slices.IndexFunc(events, func(e Event) bool { return e.Kind == "CREATED" })
	return slices.Concat(events[created:created+1], events[:created], events[created+1:])
}
