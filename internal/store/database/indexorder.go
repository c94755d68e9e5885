package database

import (
	"context"

	"doorbuster/ent"
)

// ReadInIndexOrder runs read, whose statements must get their order from an index and stop at their limit. PostgreSQL would sort
// every match whenever it expects few, as it does until its statistics have caught up with a sale.
func (db *DB) ReadInIndexOrder(ctx context.Context, read func(view *ent.Client) error) error {
	if !db.postgres() {
		return Explain(read(db.Client))
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return Explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // Nothing was written.
	if _, err := tx.ExecContext(ctx, "SET LOCAL enable_sort = off; SET LOCAL idle_in_transaction_session_timeout = '30s'"); err != nil {
		return Explain(err)
	}
	return Explain(read(tx.Client()))
}
