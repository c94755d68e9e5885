package database

import (
	"context"
	"crypto/rand"
	"errors"

	"doorbuster/ent"
	"doorbuster/ent/secret"
)

// ErrDiskFull is Ready's answer while there is no room to store an order.
var ErrDiskFull = errors.New("the database's disk is full")

// trialBytes is more than a purchase writes, so that room for the trial is room for an order.
const trialBytes = 128 << 10

// Ready checks that the database answers and has room. PostgreSQL's disk is known to be full only once a write has
// failed. Callers at the same moment share one check, since anyone may ask.
func (db *DB) Ready(ctx context.Context) error {
	_, err, _ := db.readiness.Do("", func() (any, error) {
		shared := context.WithoutCancel(ctx) // A caller that hangs up must not fail the others.
		if deadline, ok := ctx.Deadline(); ok {
			var cancel context.CancelFunc
			shared, cancel = context.WithDeadline(shared, deadline)
			defer cancel()
		}
		return nil, db.checkReady(shared)
	})
	return err
}

func (db *DB) checkReady(ctx context.Context) error {
	var one int
	if err := db.pools.read.QueryRowContext(ctx, "SELECT 1").Scan(&one); err != nil {
		return err
	}
	if !db.postgres() {
		if err := tryWriting(db.dataDir, trialBytes); err != nil {
			return errors.Join(ErrDiskFull, err)
		}
	}
	// A load balancer sends no purchase to a server that is not ready, so only a trial can show that there is room again.
	if db.diskWasFull.Load() {
		if err := db.tryStoring(ctx); err != nil {
			return errors.Join(ErrDiskFull, err)
		}
		db.diskWasFull.Store(false)
	}
	return nil
}

// tryStoring commits a row and deletes it. Its bytes are random, so that they cannot be compressed.
func (db *DB) tryStoring(ctx context.Context) error {
	const prefix = "disk trial "
	filler := make([]byte, trialBytes)
	_, _ = rand.Read(filler) // It never fails.
	err := db.Tx(ctx, func(tx *ent.Tx) error {
		return tx.Secret.Create().SetName(prefix + rand.Text()).SetData(filler).Exec(ctx)
	})
	if err != nil {
		return err
	}
	return db.Tx(ctx, func(tx *ent.Tx) error {
		_, err := tx.Secret.Delete().Where(secret.NameHasPrefix(prefix)).Exec(ctx)
		return err
	})
}
