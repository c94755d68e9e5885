package sales

import (
	"context"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/domain"
	"doorbuster/internal/terms"
	"doorbuster/internal/webhooks"
)

var endOfValidity = deadline{order.FieldLapsesAt, func(o *ent.Order) *time.Time { return o.LapsesAt }}

// followValidity starts the days of an order that has just got its code, and has it lapse only while it is confirmed.
func (vs *voucherState) followValidity(o *ent.Order, from domain.OrderStatus) {
	if o.Status == domain.Confirmed && !from.HasCode() {
		o.ValidUntil = terms.Read(o.Terms).ValidUntil(vs.now, o.ValidUntil)
	}
	vs.scheduleLapse(o)
}

func (vs *voucherState) scheduleLapse(o *ent.Order) {
	o.LapsesAt = nil
	if o.Status != domain.Confirmed || o.ValidUntil == nil {
		return
	}
	o.LapsesAt = o.ValidUntil
	if vs.NextLapse == nil || o.LapsesAt.Before(*vs.NextLapse) {
		vs.NextLapse, vs.changed = o.LapsesAt, true
	}
}

// lapse announces one chunk of a voucher's orders that have run out unused, and returns those whose terms say so.
func (s *Service) lapse(ctx context.Context, seen *ent.Voucher) error {
	return s.transactOnVoucher(ctx, seen.ID, 0, func(tx *ent.Tx, vs *voucherState) error {
		due, err := endOfValidity.overdue(ctx, tx, vs, &vs.NextLapse)
		if err != nil {
			return err
		}
		owesRefund := func(o *ent.Order) bool { return o.PriceMinor != 0 && terms.Read(o.Terms).ReturnWhenLapsed }
		if vs.hasReceivers || slices.ContainsFunc(due, owesRefund) {
			if err := vs.readPayments(ctx, tx.Client(), idsOf(due)); err != nil {
				return err
			}
		}
		for _, o := range due {
			o.LapsesAt = nil
			vs.markChanged(o)
			if o.Status != domain.Confirmed {
				continue // A server of an earlier release redeemed or cancelled it during an upgrade.
			}
			vs.addEvent(webhooks.OrderLapsed, o)
			if terms.Read(o.Terms).ReturnWhenLapsed {
				vs.cancelWithRefund(o)
			}
		}
		return nil
	})
}
