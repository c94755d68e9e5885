package sales

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// SellFromStaleRow sells a unit from a copy of a voucher that was read without its lock. Unguarded, it stores the
// copy's counts as they stand, as a careless update would.
func SellFromStaleRow(ctx context.Context, db *database.DB, stale ent.Voucher, buyerID string, orderID int64, guarded bool) error {
	return db.Tx(ctx, func(tx *ent.Tx) error {
		l := newLedger(domain.Instant(time.Now()), []*ent.Voucher{&stale}, 1)
		l.ids = []int64{orderID}
		b := l.books[stale.ID]
		b.sell(b.wantBuyer(buyerID, "a"), new("a"), domain.FromPurchase)
		if !guarded {
			b.changed = false
			err := tx.Voucher.UpdateOneID(b.ID).SetRemaining(b.Remaining).SetPending(b.Pending).SetNillableNextExpiry(b.NextExpiry).Exec(ctx)
			if err != nil {
				return err
			}
		}
		return l.save(ctx, db, tx)
	})
}
