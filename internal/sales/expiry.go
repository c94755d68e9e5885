package sales

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/domain"
)

var endOfHold = deadline{order.FieldHeldUntil, func(o *ent.Order) *time.Time { return o.HeldUntil }}

// expire ends one chunk of a voucher's overdue holds, and notes when the next is due.
func (s *Service) expire(ctx context.Context, seen *ent.Voucher) error {
	return s.transactOnVoucher(ctx, seen.ID, 0, func(tx *ent.Tx, vs *voucherState) error {
		overdue, err := endOfHold.overdue(ctx, tx, vs, &vs.NextExpiry)
		if err != nil {
			return err
		}
		if vs.hasReceivers {
			if err := vs.readPayments(ctx, tx.Client(), idsOf(overdue)); err != nil {
				return err
			}
		}
		for _, o := range overdue {
			vs.setStatus(o, domain.Expired)
		}
		return nil
	})
}
