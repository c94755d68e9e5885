package database_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

func TestBackupHoldsWhatWasCommittedAndDoesNotWaitForAWriter(t *testing.T) {
	t.Parallel()
	dir, source := filledShop(t)
	before := readEveryTable(t, source)
	restored := filepath.Join(t.TempDir(), "it's a #1 copy?")
	require.NoError(t, os.Mkdir(restored, 0o700))
	file := filepath.Join(restored, database.SQLiteFile)

	ctx := t.Context()
	require.NoError(t, source.Tx(ctx, func(tx *ent.Tx) error {
		tx.Merchant.Create().SetName("not yet committed").ExecX(ctx)
		return database.Backup(ctx, dir, file)
	}))

	entries, err := os.ReadDir(restored)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	if info, err := entries[0].Info(); runtime.GOOS != "windows" {
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode())
	}
	require.Equal(t, before, readEveryTable(t, dbtest.Open(t, database.Config{DataDir: restored})))
}

func TestAFailedBackupLeavesNoFile(t *testing.T) {
	t.Parallel()
	dir, _ := filledShop(t)
	damaged, out := t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(damaged, database.SQLiteFile), []byte("some other file, of some length"), 0o600))
	file := filepath.Join(out, "shop.db")
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()

	require.ErrorContains(t, database.Backup(t.Context(), out, file), "no shop")
	require.ErrorContains(t, database.Backup(t.Context(), damaged, file), "not a database")
	require.ErrorContains(t, database.Backup(t.Context(), dir, filepath.Join(out, "missing", "shop.db")), "cannot write to the folder")
	require.ErrorContains(t, database.Backup(t.Context(), dir, filepath.Join(dir, database.SQLiteFile)), "already exists")
	require.ErrorIs(t, database.Backup(interrupted, dir, file), context.Canceled)
	entries, err := os.ReadDir(out)
	require.NoError(t, err)
	require.Empty(t, entries)
}
