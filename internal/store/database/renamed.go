package database

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
)

// LockFree is LockSkippingBusy.
func (db *DB) LockFree(s *entsql.Selector) { db.LockSkippingBusy(s) }

// ImpatientTx is TxWithBriefLockWait.
func (db *DB) ImpatientTx(ctx context.Context, work func(tx *ent.Tx) error) error {
	return db.TxWithBriefLockWait(ctx, work)
}
