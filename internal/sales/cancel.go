package sales

import (
	"time"

	"doorbuster/ent"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/terms"
	"doorbuster/internal/webhooks"
)

// Cancel gives an order's unit back. If it was paid, a refund falls due.
func (s *Service) Cancel(who domain.Caller, orderID int64) (*ent.Order, error) {
	return s.amend(who, &amendment{orderID: orderID, rule: func(vs *voucherState, o *ent.Order) error {
		return vs.cancel(who, o)
	}})
}

// MayCancel reports whether the caller could cancel an order that they can see.
func MayCancel(who domain.Caller, o *ent.Order, now time.Time) bool {
	allowed := who.IsBuyer() || who.Role == domain.Owner || who.Role == domain.Manager || who.Role == domain.Shop
	return allowed && refusalForCancel(who, o, now) == nil
}

func refusalForCancel(who domain.Caller, o *ent.Order, now time.Time) error {
	switch {
	case o.Status == domain.Cancelled:
		return wrongState("sales.alreadyCancelled")
	case o.Status == domain.Expired:
		return wrongState("sales.cancelExpired")
	case o.Status == domain.Redeemed:
		return wrongState("sales.cancelRedeemed")
	case o.Status == domain.Pending || !who.IsBuyer():
		return nil
	case o.PriceMinor != 0 && !terms.Read(o.Terms).BuyerMayReturn:
		return wrongState("sales.cancelPaid")
	case o.PriceMinor != 0 && terms.Lapsed(o, now):
		return wrongState("terms.returnLapsed")
	case o.CodeText != nil:
		return wrongState("sales.cancelShownCode")
	}
	return nil
}

func (vs *voucherState) cancel(who domain.Caller, o *ent.Order) error {
	if who.IsBuyer() && (o.BuyerID != who.BuyerID || !who.Reaches(vs.CampaignID)) {
		return errNoOrder
	}
	if err := refusalForCancel(who, o, vs.now); err != nil {
		return err
	}
	if !who.IsBuyer() {
		o.CancelledBy = &who.Name
		vs.audit(who, audit.Entry{Subject: "order", Verb: "cancelled", ID: o.ID, Name: o.Title,
			Changes: audit.Changes{}.With("status", o.Status, domain.Cancelled)})
	}
	vs.cancelWithRefund(o)
	return nil
}

// cancelWithRefund cancels an order, and makes what was paid for it a refund due.
func (vs *voucherState) cancelWithRefund(o *ent.Order) {
	paid := false
	for _, p := range vs.payments[o.ID] {
		if p.Status == domain.Accepted {
			p.Status, o.RefundDue, paid = domain.RefundDue, true, true
			vs.changes.payments = append(vs.changes.payments, p)
		}
	}
	vs.setStatus(o, domain.Cancelled)
	if paid {
		vs.addEvent(webhooks.OrderRefundDue, o)
	}
}
