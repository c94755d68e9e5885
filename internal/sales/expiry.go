package sales

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/domain"
)

// expire ends one chunk of a voucher's overdue holds, and notes when the next is due.
func (s *Service) expire(ctx context.Context, seen *ent.Voucher) error {
	return s.transactOnVoucher(ctx, seen.ID, 0, func(tx *ent.Tx, vs *voucherState) error {
		if vs.NextExpiry == nil || vs.NextExpiry.After(vs.now) {
			return nil
		}
		// Starting from NextExpiry skips what earlier chunks and payments left dead in the index.
		holds := tx.Order.Query().Where(order.VoucherID(vs.ID), order.HeldUntilGTE(*vs.NextExpiry)).Order(order.ByHeldUntil())
		overdue, err := holds.Clone().Where(order.HeldUntilLTE(vs.now)).Limit(chunkRows).All(ctx)
		if err != nil {
			return err
		}
		vs.changed = true
		if len(overdue) == chunkRows {
			vs.NextExpiry = overdue[chunkRows-1].HeldUntil
		} else if next, err := holds.Where(order.HeldUntilGT(vs.now)).First(ctx); err == nil {
			vs.NextExpiry = next.HeldUntil
		} else if ent.IsNotFound(err) {
			vs.NextExpiry = nil
		} else {
			return err
		}

		if vs.hasReceivers {
			var ids []int64
			for _, o := range overdue {
				ids = append(ids, o.ID)
			}
			if err := vs.readPayments(ctx, tx.Client(), ids); err != nil {
				return err
			}
		}
		for _, o := range overdue {
			vs.setStatus(o, domain.Expired)
		}
		return nil
	})
}
