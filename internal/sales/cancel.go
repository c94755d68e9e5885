package sales

import (
	"doorbuster/ent"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/webhooks"
)

// Cancel gives an order's unit back. If it was paid, a refund falls due.
func (s *Service) Cancel(who domain.Caller, orderID int64) (*ent.Order, error) {
	return s.amend(who, &amendment{orderID: orderID, rule: func(b *book, o *ent.Order) error { return b.cancel(who, o) }})
}

// MayCancel reports whether the caller could cancel an order that they can see.
func MayCancel(who domain.Caller, o *ent.Order) bool {
	allowed := who.IsBuyer() || who.Role == domain.Owner || who.Role == domain.Manager || who.Role == domain.Shop
	return allowed && judgeCancel(who, o) == nil
}

func judgeCancel(who domain.Caller, o *ent.Order) error {
	switch {
	case o.Status == domain.Cancelled:
		return wrongState("sales.alreadyCancelled")
	case o.Status == domain.Expired:
		return wrongState("sales.cancelExpired")
	case o.Status == domain.Redeemed:
		return wrongState("sales.cancelRedeemed")
	case o.Status == domain.Pending || !who.IsBuyer():
		return nil
	case o.PriceMinor != 0:
		return wrongState("sales.cancelPaid")
	case o.CodeText != nil:
		return wrongState("sales.cancelShownCode")
	}
	return nil
}

func (b *book) cancel(who domain.Caller, o *ent.Order) error {
	if who.IsBuyer() && (o.BuyerID != who.BuyerID || !who.Reaches(b.CampaignID)) {
		return errNoOrder
	}
	if err := judgeCancel(who, o); err != nil {
		return err
	}
	if !who.IsBuyer() {
		o.CancelledBy = &who.Name
		b.audit(who, audit.Entry{Subject: "order", Verb: "cancelled", ID: o.ID, Name: o.Title,
			Changes: audit.Changes{}.With("status", o.Status, domain.Cancelled)})
	}
	paid := false
	for _, p := range b.payments[o.ID] {
		if p.Status == domain.Accepted {
			p.Status, o.RefundDue, paid = domain.RefundDue, true, true
			b.changes.payments = append(b.changes.payments, p)
		}
	}
	if b.move(o, domain.Cancelled); paid {
		b.announce(webhooks.OrderRefundDue, o)
	}
	return nil
}
