package database_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/database"
	"doorbuster/internal/testenv"
)

// Otherwise each waiting transaction of a frozen server would inherit the row, and stop the sale for another timeout.
func TestASellerLeavesTheLineBeforeAnIdleHolderIsEnded(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	db, err := database.Open(ctx, database.Config{URL: testenv.Postgres(t)})
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()

	holder, err := db.Pools()["general"].Conn(ctx)
	require.NoError(t, err)
	defer func() { require.NoError(t, holder.Close()) }()
	_, err = holder.ExecContext(ctx, "SELECT pg_advisory_lock(1)")
	require.NoError(t, err)

	const waitIfBrief = `SELECT pg_advisory_xact_lock(1)
		WHERE current_setting('lock_timeout')::interval < current_setting('idle_in_transaction_session_timeout')::interval`
	for _, begin := range []func(context.Context, func(*ent.Tx) error) error{db.SaleTx, db.ImpatientTx} {
		err := begin(ctx, func(tx *ent.Tx) error {
			_, err := tx.ExecContext(ctx, waitIfBrief)
			return err
		})
		require.True(t, database.IsLockTimeout(err), "got %v", err)
	}
}
