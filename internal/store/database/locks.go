package database

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/predicate"
	"doorbuster/ent/voucher"
)

// The lock order, for all code: a campaign before its vouchers, and vouchers by rising ID. Whatever changes stock, an
// order, a queue or what may be sold holds the voucher's lock first.

// Lock makes a query lock the rows that it reads: pass it to Modify. FOR NO KEY UPDATE lets foreign-key checks
// through. SQLite needs nothing, since a write transaction there has the whole database.
func (db *DB) Lock(s *entsql.Selector) {
	if db.postgres() {
		s.For(entsql.LockNoKeyUpdate)
	}
}

// LockSkippingBusy is Lock, but leaves out the rows that another transaction holds.
func (db *DB) LockSkippingBusy(s *entsql.Selector) {
	if db.postgres() {
		s.For(entsql.LockNoKeyUpdate, entsql.WithLockAction(entsql.SkipLocked))
	}
}

// LockName makes transactions that give the same name take turns, for work that has no row to lock yet.
func (db *DB) LockName(ctx context.Context, tx *ent.Tx, name string) error {
	if !db.postgres() {
		return nil
	}
	_, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock(hashtext($1))", name)
	return err
}

// LockVouchers locks and reads vouchers, by rising ID.
func (db *DB) LockVouchers(ctx context.Context, tx *ent.Tx, where ...predicate.Voucher) ([]*ent.Voucher, error) {
	query := tx.Voucher.Query().Where(where...).Order(voucher.ByID())
	query.Modify(db.Lock)
	return query.All(ctx)
}

// LockCampaign locks and reads a campaign, then its vouchers. The campaign is nil if there is none.
func (db *DB) LockCampaign(ctx context.Context, tx *ent.Tx, id int64) (*ent.Campaign, []*ent.Voucher, error) {
	query := tx.Campaign.Query().Where(campaign.ID(id))
	query.Modify(db.Lock)
	found, err := query.All(ctx)
	if err != nil || len(found) == 0 {
		return nil, nil, err
	}
	vouchers, err := db.LockVouchers(ctx, tx, voucher.CampaignID(id))
	return found[0], vouchers, err
}
