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
	// Reason is what staff gave for a correction.
	Reason *string
}

// History tells an order's story, oldest first, from the times that it, its payments and its settlement lines keep.
func History(o *ent.Order, payments []*ent.Payment, lines []*ent.SettlementLine) []Event {
	var events []Event
	add := func(kind string, at *time.Time, by *string, payment *ent.Payment) {
		if by != nil && *by == "" {
			by = nil
		}
		if at != nil {
			events = append(events, Event{Kind: kind, At: *at, By: by, Payment: payment})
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
	reported("", domain.AmountMismatch, domain.InvalidState) // The last is one that confirmed the order, and was voided.
	add("CONFIRMED", o.ConfirmedAt, confirmedBy, nil)
	reported(domain.AlreadyPaid)
	events = append(events, undoneRedemptions(lines)...)
	add("REDEEMED", o.RedeemedAt, o.RedeemedBy, nil)
	add("CANCELLED", o.CancelledAt, o.CancelledBy, nil)
	reported(domain.PaymentTooLate)
	for _, p := range payments {
		switch {
		case p.GoodwillMinor != nil:
			events = append(events, Event{"GOODWILL_REFUNDED", *p.RefundedAt, p.RefundedBy, p, p.Reason})
		case p.VoidedAt != nil:
			events = append(events, Event{"PAYMENT_VOIDED", *p.VoidedAt, p.VoidedBy, p, p.Reason})
		default:
			add("REFUNDED", p.RefundedAt, p.RefundedBy, p)
		}
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.At.Compare(b.At) })
	// The clock of the server that made the order may be ahead of the others.
	created := slices.IndexFunc(events, func(e Event) bool { return e.Kind == "CREATED" })
	return slices.Concat(events[created:created+1], events[:created], events[created+1:])
}

// undoneRedemptions gives each redemption that was taken back, followed by its undoing. The lines are oldest first.
func undoneRedemptions(lines []*ent.SettlementLine) (events []Event) {
	var redemption Event
	for _, line := range lines {
		if line.Redemptions > 0 {
			redemption = Event{Kind: "REDEEMED", At: line.At, By: &line.Actor}
		} else if line.Redemptions < 0 {
			events = append(events, redemption, Event{Kind: "REDEMPTION_UNDONE", At: line.At, By: &line.Actor, Reason: &line.Reason})
		}
	}
	return events
}
