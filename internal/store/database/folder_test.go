package database_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

func TestCommitsFlushTheDrive(t *testing.T) {
	t.Parallel()
	var synchronous, full, checkpoint int
	require.NoError(t, dbtest.Open(t, database.Config{DataDir: t.TempDir()}).Pools()["writer"].QueryRow(
		"SELECT * FROM pragma_synchronous, pragma_fullfsync, pragma_checkpoint_fullfsync").Scan(&synchronous, &full, &checkpoint))
	require.Equal(t, []int{2, 1, 1}, []int{synchronous, full, checkpoint})
}

func TestAFullDiskIsNotReadyUntilThereIsRoom(t *testing.T) {
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		fill, empty := "PRAGMA max_page_count = 1", "PRAGMA max_page_count = 1000000"
		if cfg.URL != "" { // A trigger stands in for the disk.
			fill, empty = `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
				CREATE TRIGGER no_room BEFORE INSERT ON secrets FOR EACH ROW EXECUTE FUNCTION no_room()`, "DROP TRIGGER no_room ON secrets"
		}
		ctx, db := t.Context(), dbtest.Open(t, cfg)
		require.NoError(t, db.Ready(ctx))
		execute(t, db, fill)
		require.Error(t, db.Tx(ctx, func(tx *ent.Tx) error { return tx.Secret.Create().SetName("x").SetData(make([]byte, 1<<20)).Exec(ctx) }))
		require.ErrorIs(t, db.Ready(ctx), database.ErrDiskFull)
		execute(t, db, empty)
		require.NoError(t, db.Ready(ctx))
		require.Zero(t, db.Secret.Query().CountX(ctx))
	})
}

func TestAMovedFolderServesOnlyOnceItsMarkIsDeleted(t *testing.T) {
	t.Parallel()
	dir, _ := filledShop(t)
	require.NoError(t, move(t, dir, testenv.Postgres(t)))
	mark := filepath.Join(dir, database.MovedFile)
	_, err := database.ClaimFolder(dir)
	require.ErrorContains(t, err, "delete "+mark)
	require.NoError(t, os.Remove(mark))
	release, err := database.ClaimFolder(dir)
	require.NoError(t, err)
	require.NoError(t, release())
}
