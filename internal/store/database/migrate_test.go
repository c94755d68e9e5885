package database_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

func execute(t *testing.T, db *database.DB, statements string) {
	t.Helper()
	require.NoError(t, db.Tx(t.Context(), func(tx *ent.Tx) error {
		_, err := tx.ExecContext(t.Context(), statements)
		return err
	}))
}

func queryText(t *testing.T, db *database.DB, query string) (text string) {
	t.Helper()
	require.NoError(t, db.Pools()["general"].QueryRowContext(t.Context(), query).Scan(&text))
	return text
}

// rebuild copies a table as a drafted migration does for a changed CHECK.
func rebuild(t *testing.T, db *database.DB, table string) string {
	create := queryText(t, db, "SELECT sql FROM sqlite_schema WHERE name = '"+table+"'")
	return strings.Replace(create, table, "new_"+table, 1) +
		fmt.Sprintf("; INSERT INTO new_%[1]s SELECT * FROM %[1]s; DROP TABLE %[1]s; ALTER TABLE new_%[1]s RENAME TO %[1]s;", table)
}

func TestRebuildingTablesKeepsEveryRowAndID(t *testing.T) {
	t.Parallel()
	t.Run("with foreign keys on, it would not", func(t *testing.T) {
		_, db := filledShop(t)
		execute(t, db, "DELETE FROM carry_overs") // With one, the rebuild would fail instead.
		execute(t, db, rebuild(t, db, "vouchers"))
		require.Zero(t, db.StockAdjustment.Query().CountX(t.Context()))
	})

	dir, db := filledShop(t)
	before := readEveryTable(t, db)
	var log strings.Builder
	upgraded := dbtest.Open(t, database.WithLaterMigrations(database.Config{DataDir: dir, Log: textLog(&log)},
		rebuild(t, db, "vouchers"), rebuild(t, db, "campaigns")+rebuild(t, db, "merchants")))
	require.Equal(t, before, readEveryTable(t, upgraded))
	require.Equal(t, "3", queryText(t, upgraded, "SELECT seq FROM sqlite_sequence WHERE name = 'merchants'"), "a deleted row's ID")
	require.Contains(t, log.String(), "step=2/2")
	require.True(t, database.IsReferenceBroken(upgraded.Tx(t.Context(), func(tx *ent.Tx) error {
		return tx.Merchant.DeleteOneID(1).Exec(t.Context())
	})), "foreign keys are on again")

	backups, err := filepath.Glob(filepath.Join(dir, "before-upgrade-format-*.db"))
	require.NoError(t, err)
	require.Len(t, backups, 1)
	restored := t.TempDir()
	require.NoError(t, os.Rename(backups[0], filepath.Join(restored, database.SQLiteFile)))
	require.Equal(t, before, readEveryTable(t, dbtest.Open(t, database.Config{DataDir: restored})), "the old release opens it")
}

func textLog(to *strings.Builder) *slog.Logger { return slog.New(slog.NewTextHandler(to, nil)) }

func TestAMigrationMayNotLeaveOrphans(t *testing.T) {
	t.Parallel()
	dir, db := filledShop(t)
	before := readEveryTable(t, db)
	_, err := database.Open(t.Context(), database.WithLaterMigrations(database.Config{DataDir: dir}, "DELETE FROM campaigns"))
	require.ErrorContains(t, err, "refer to a missing row")
	require.Equal(t, before, readEveryTable(t, db))
}

const (
	goodMigration    = "UPDATE merchants SET name = 'changed'; CREATE TABLE later (id integer)"
	endlessMigration = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) UPDATE merchants SET name = (SELECT max(i) FROM n)"
)

// requireUnchanged opens the shop with the old release, and then upgrades it after all.
func requireUnchanged(t *testing.T, cfg database.Config) {
	t.Helper()
	require.Equal(t, "Cafe", queryText(t, dbtest.Open(t, cfg), "SELECT name FROM merchants"))
	upgraded := dbtest.Open(t, database.WithLaterMigrations(cfg, goodMigration))
	require.Equal(t, "changed", queryText(t, upgraded, "SELECT name FROM merchants"))
}

func TestAFailedMigrationUndoesTheOnesBeforeIt(t *testing.T) {
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		execute(t, dbtest.Open(t, cfg), "INSERT INTO merchants (name) VALUES ('Cafe')")
		_, err := database.Open(t.Context(), database.WithLaterMigrations(cfg, goodMigration, "DROP TABLE missing"))
		require.ErrorContains(t, err, "left as it was")
		require.ErrorContains(t, err, "_later.sql")
		requireUnchanged(t, cfg)
	})
}

func TestAKilledMigrationLeavesTheShopAsItWas(t *testing.T) {
	if os.Getenv("MIGRATE_UNTIL_KILLED") != "" {
		cfg := database.Config{URL: os.Getenv("MIGRATE_URL"), DataDir: os.Getenv("MIGRATE_DIR")}
		_, err := database.Open(context.Background(), database.WithLaterMigrations(cfg, goodMigration, endlessMigration))
		t.Fatal(err)
	}
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		execute(t, dbtest.Open(t, cfg), "INSERT INTO merchants (name) VALUES ('Cafe')")
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAKilledMigration", "-test.timeout=1m")
		child.Env = append(os.Environ(), "MIGRATE_UNTIL_KILLED=1", "MIGRATE_URL="+cfg.URL, "MIGRATE_DIR="+cfg.DataDir)
		log, err := child.StderrPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())
		for word := ""; word != "step=2/2"; {
			_, err := fmt.Fscan(log, &word)
			require.NoError(t, err)
		}
		require.NoError(t, child.Process.Kill())
		require.Error(t, child.Wait())
		requireUnchanged(t, cfg)
	})
}

func TestALongStepShowsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		done := database.ShowProgress(textLog(&log), "migrating", "file", "0002.sql")
		time.Sleep(11 * time.Second)
		done()
		require.Contains(t, log.String(), `"still migrating" file=0002.sql elapsed=10s`)
	})
}

// Each file runs whole, inside the one transaction.
func TestMigrationsHoldNothingThatATransactionCannotRun(t *testing.T) {
	files, err := filepath.Glob("migrations/*/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NotRegexp(t, `(?im)\+goose (Down|NO TRANSACTION)|^\s*(PRAGMA|COMMIT|BEGIN;|VACUUM)|CONCURRENTLY`, string(text), file)
	}
}

func TestAnotherProgramsDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	other := openPlain(t, url)
	_, err := other.ExecContext(t.Context(), `CREATE SCHEMA shop;
		CREATE TABLE goose_db_version (version_id bigint, is_applied bool); INSERT INTO goose_db_version VALUES (1, true)`)
	require.NoError(t, err)
	_, err = database.Open(t.Context(), database.Config{URL: url})
	require.ErrorContains(t, err, "belongs to another program")
	require.Zero(t, dbtest.Open(t, database.Config{URL: url + "&search_path=shop"}).Order.Query().CountX(t.Context()))
}
