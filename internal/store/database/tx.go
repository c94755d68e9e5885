package database

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// txTimeout bounds a transaction whose caller set no deadline.
const txTimeout = 15 * time.Second

// ErrCommitUnknown marks a failure of COMMIT itself, after which the changes may or may not be stored.
var ErrCommitUnknown = errors.New("the outcome of the commit is unknown")

// Tx runs work in a transaction, and commits unless it fails. Work must call nothing but tx: SQLite has one writer,
// and PostgreSQL ends a transaction that idles for about a second.
func (db *DB) Tx(ctx context.Context, work func(tx *ent.Tx) error) error {
	return db.transact(ctx, db.writer, work)
}

// SaleTx is Tx on the connections kept for the crowd.
func (db *DB) SaleTx(ctx context.Context, work func(tx *ent.Tx) error) error {
	return db.transact(ctx, db.saleWriter, work)
}

// TxWithBriefLockWait is Tx that, like SaleTx, waits only briefly for a lock. Its caller tries again on IsLockTimeout.
func (db *DB) TxWithBriefLockWait(ctx context.Context, work func(tx *ent.Tx) error) error {
	return db.Tx(ctx, func(tx *ent.Tx) error {
		if db.postgres() {
			if _, err := tx.ExecContext(ctx, "SET LOCAL "+briefLockWait); err != nil {
				return err
			}
		}
		return work(tx)
	})
}

func (db *DB) transact(ctx context.Context, client *ent.Client, work func(tx *ent.Tx) error) (err error) {
	defer func() {
		if err != nil && isDiskFull(err) {
			db.diskWasFull.Store(true)
		}
	}()
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, txTimeout)
		defer cancel()
	}
	tx, err := client.Tx(ctx)
	if err != nil {
		return Explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit, and a broken connection rolls back by itself.
	if err := work(tx); err != nil {
		return Explain(err)
	}
	if err := tx.Commit(); err != nil {
		if err = errors.Join(ErrCommitUnknown, err); isDiskFull(err) {
			return Explain(err)
		}
		return domain.Outage(err)
	}
	return nil
}

// Snapshot runs read on one unchanging view of the database. It blocks no writer and may take minutes, but it holds
// a connection and delays vacuuming, so read must not wait on a client. When ctx ends, so does the statement.
func (db *DB) Snapshot(ctx context.Context, read func(view *ent.Client) error) error {
	options := &sql.TxOptions{ReadOnly: true}
	if db.postgres() {
		options.Isolation = sql.LevelRepeatableRead
	}
	tx, err := db.BeginTx(ctx, options)
	if err != nil {
		return Explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // Nothing was written.
	if db.postgres() {
		if _, err := tx.ExecContext(ctx, "SET LOCAL idle_in_transaction_session_timeout = '60s'; SET LOCAL statement_timeout = 0"); err != nil {
			return Explain(err)
		}
	}
	return Explain(read(tx.Client()))
}

// PlanForWholeTables makes the rest of a Snapshot join by hashing or merging, whose cost follows the tables' sizes.
// With statistics from before a sale, PostgreSQL expects one new order, and would loop over a table for each.
// SQLite gathers no statistics here, and looks each row up by its index.
func (db *DB) PlanForWholeTables(ctx context.Context, view *ent.Client) error {
	if !db.postgres() {
		return nil
	}
	_, err := view.ExecContext(ctx, "SET LOCAL enable_nestloop = off")
	return err
}
