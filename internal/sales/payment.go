package sales

import (
	"context"
	"errors"
	"slices"

	"doorbuster/ent"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/webhooks"
)

// ConfirmPayment keeps a report of money received, and confirms the order if the money buys it.
func (s *Service) ConfirmPayment(ctx context.Context, who domain.Caller, orderID int64, reference string, amount domain.Money) (*ent.Order, error) {
	var problems domain.Problems
	problems.Add(domain.CheckText("reference", reference, 1, domain.MaxReferenceChars))
	minor, problem := amount.Minor()
	if problems.Add(problem, "amount"); len(problems) > 0 {
		return nil, problems
	}
	report := ent.Payment{OrderID: orderID, Reference: reference, AmountMinor: minor, Currency: amount.Currency, ReportedBy: who.Name}
	paid, err := s.amend(who, &amendment{orderID: orderID, mayConfirm: true, rule: func(b *book, o *ent.Order) error {
		return b.pay(o, new(report))
	}})
	if !errors.Is(err, errNoOrder) {
		return paid, err
	}
	// With no order to keep it on, the report goes to the audit log.
	if err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
		return audit.Record(ctx, tx, who, s.Clock.Now(), audit.Entry{Subject: "order", Verb: "payment_unmatched", ID: orderID,
			Changes: audit.Changes{}.With("reference", nil, reference).With("amount", nil, report.Amount())})
	}); err != nil {
		return nil, err
	}
	return nil, errNoOrder
}

func (b *book) pay(o *ent.Order, p *ent.Payment) error {
	if first := b.payment(o, p.Reference); first != nil {
		return paymentOutcome(o, first)
	}
	p.Status, p.Refusal, p.ReportedAt = domain.Accepted, b.judgePayment(o, p), b.now
	b.payments[o.ID], b.changes.newPayments = append(b.payments[o.ID], p), append(b.changes.newPayments, p)
	if p.Refusal == "" {
		b.move(o, domain.Confirmed)
	} else {
		p.Status, o.RefundDue = domain.RefundDue, true
		b.touch(o)
		b.announce(webhooks.OrderRefundDue, o)
	}
	return paymentOutcome(o, p)
}

// judgePayment gives the reason why a payment buys nothing, or "". A pending order still has its unit, even in the
// moment between the end of its hold and the pass that expires it.
func (b *book) judgePayment(o *ent.Order, p *ent.Payment) domain.Code {
	switch {
	case o.Status == domain.Cancelled:
		return domain.PaymentTooLate
	case o.Status.HasCode():
		return domain.AlreadyPaid
	case p.AmountMinor != o.PriceMinor || p.Currency != o.Currency:
		return domain.AmountMismatch
	case o.Status == domain.Expired && !b.couldSellTo(b.buyers[buyerKey{b.ID, o.BuyerID}]):
		return domain.PaymentTooLate
	}
	return ""
}

// couldSellTo reports whether a buyer could take a unit now, the sale's end aside. After the end nobody is waiting.
func (b *book) couldSellTo(buyer *buyer) bool {
	promised := (b.Waiting > 0 || b.AwaitsDraw()) && b.SaleAt(b.now) != domain.CampaignEnded
	return b.Phase != domain.PhasePaused && !b.now.Before(b.StartsAt) && b.Remaining > 0 && !promised && b.bars(buyer) == nil
}

func paymentOutcome(o *ent.Order, p *ent.Payment) error {
	switch p.Refusal {
	case "":
		return nil
	case domain.AmountMismatch:
		price, paid := o.Price(), p.Amount()
		return domain.NewError(p.Refusal, "sales.amountMismatch", "Price", price.Amount, "Currency", price.Currency, "Paid", paid.Amount, "PaidCurrency", paid.Currency).At("amount")
	case domain.AlreadyPaid:
		return domain.NewError(p.Refusal, "sales.alreadyPaid")
	}
	return domain.NewError(p.Refusal, "sales.paymentTooLate")
}

func (b *book) payment(o *ent.Order, reference string) *ent.Payment {
	for _, p := range b.payments[o.ID] {
		if p.Reference == reference {
			return p
		}
	}
	return nil
}

// RecordRefund notes that the shop has paid back a payment that was due.
func (s *Service) RecordRefund(who domain.Caller, orderID int64, reference string) (*ent.Order, error) {
	if problem := domain.CheckText("paymentReference", reference, 1, domain.MaxReferenceChars); problem != nil {
		return nil, problem
	}
	return s.amend(who, &amendment{orderID: orderID, rule: func(b *book, o *ent.Order) error { return b.refund(who, o, reference) }})
}

func (b *book) refund(who domain.Caller, o *ent.Order, reference string) error {
	p := b.payment(o, reference)
	switch {
	case p == nil:
		return domain.Missing("paymentReference", "sales.noPayment")
	case p.Status == domain.Accepted:
		return wrongState("sales.refundNeedsCancel")
	case p.Status == domain.Refunded:
		return wrongState("sales.alreadyRefunded")
	}
	p.Status, p.RefundedAt, p.RefundedBy = domain.Refunded, &b.now, &who.Name
	b.changes.payments = append(b.changes.payments, p)
	o.RefundDue = slices.ContainsFunc(b.payments[o.ID], func(p *ent.Payment) bool { return p.Status == domain.RefundDue })
	b.touch(o)
	b.announce(webhooks.OrderRefunded, o)
	b.audit(who, audit.Entry{Subject: "order", Verb: "refunded", ID: o.ID, Name: o.Title,
		Changes: audit.Changes{}.With("payment.status", domain.RefundDue, p.Status).With("payment.amount", nil, p.Amount())})
	return nil
}
