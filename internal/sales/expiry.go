package sales

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/domain"
)

// expire ends one chunk of a voucher's overdue holds, and notes when the next is due.
func (s *Service) expire(ctx context.Context, seen *ent.Voucher) error {
	return s.alone(ctx, seen.ID, 0, func(tx *ent.Tx, b *book) error {
		if b.NextExpiry == nil || b.NextExpiry.After(b.now) {
			return nil
		}
		// Starting from NextExpiry skips what earlier chunks and payments left dead in the index.
		holds := tx.Order.Query().Where(order.VoucherID(b.ID), order.HeldUntilGTE(*b.NextExpiry)).Order(order.ByHeldUntil())
		overdue, err := holds.Clone().Where(order.HeldUntilLTE(b.now)).Limit(chunkRows).All(ctx)
		if err != nil {
			return err
		}
		b.changed = true
		if len(overdue) == chunkRows {
			b.NextExpiry = overdue[chunkRows-1].HeldUntil
		} else if next, err := holds.Where(order.HeldUntilGT(b.now)).First(ctx); err == nil {
			b.NextExpiry = next.HeldUntil
		} else if b.NextExpiry = nil; !ent.IsNotFound(err) {
			return err
		}

		if b.heard {
			var ids []int64
			for _, o := range overdue {
				ids = append(ids, o.ID)
			}
			if err := b.readPayments(ctx, tx.Client(), ids); err != nil {
				return err
			}
		}
		for _, o := range overdue {
			b.move(o, domain.Expired)
		}
		return nil
	})
}
