package database_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

// Otherwise each waiting transaction of a frozen server would inherit the row, and stop the sale for another timeout.
func TestASellerLeavesTheLineBeforeAnIdleHolderIsEnded(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	db, err := database.Open(ctx, database.Config{URL: strings.TrimSuffix(testenv.Postgres(t), testenv.Patient)})
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()

	holder, err := db.Pools()["general"].Conn(ctx)
	require.NoError(t, err)
	defer func() { require.NoError(t, holder.Close()) }()
	_, err = holder.ExecContext(ctx, "SELECT pg_advisory_lock(1)")
	require.NoError(t, err)

	const waitIfBrief = `SELECT pg_advisory_xact_lock(1)
		WHERE 2 * current_setting('lock_timeout')::interval < current_setting('idle_in_transaction_session_timeout')::interval`
	for _, begin := range []func(context.Context, func(*ent.Tx) error) error{db.SaleTx, db.TxWithBriefLockWait} {
		err := begin(ctx, func(tx *ent.Tx) error {
			_, err := tx.ExecContext(ctx, waitIfBrief)
			return err
		})
		require.True(t, database.IsLockTimeout(err), "got %v", err)
	}
}

func TestTheURLMayGiveAnotherIdleTimeout(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	for url, want := range map[string]string{url: "1min", strings.TrimSuffix(url, testenv.Patient): "1200ms"} {
		for name, pool := range dbtest.Open(t, database.Config{URL: url}).Pools() {
			var got string
			require.NoError(t, pool.QueryRowContext(t.Context(), "SHOW idle_in_transaction_session_timeout").Scan(&got))
			assert.Equal(t, want, got, name)
		}
	}
}
