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
		vs := l.vouchers[stale.ID]
		vs.sell(vs.wantBuyer(buyerID, "a"), new("a"), domain.FromPurchase)
		if !guarded {
			vs.changed = false
			err := tx.Voucher.UpdateOneID(vs.ID).SetRemaining(vs.Remaining).SetPending(vs.Pending).SetNillableNextExpiry(vs.NextExpiry).Exec(ctx)
			if err != nil {
				return err
			}
		}
		return l.save(ctx, db, tx)
	})
}

// BuyInOneBatch buys a unit of each voucher in a single batch, and gives each purchase's result.
func (s *Service) BuyInOneBatch(ctx context.Context, who domain.Caller, voucherIDs ...int64) (results []error, err error) {
	all := &batch{waitsForLocks: true}
	for _, id := range voucherIDs {
		p := &purchase{job: job{voucherID: id, newIDs: 1}, who: who, key: "a", quantity: 1}
		p.command = p
		all.jobs, all.lanes = append(all.jobs, &p.job), append(all.lanes, &lane{voucherID: id})
	}
	err = s.commitBatch(ctx, all)
	for _, j := range all.jobs {
		results = append(results, j.result)
	}
	return results, err
}
