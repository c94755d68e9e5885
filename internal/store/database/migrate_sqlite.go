package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

// SQLite changes a CHECK or a column by copying the table and dropping the old one. With foreign keys on, the drop
// would cascade into the table's children, or fail. They can only be turned off outside a transaction.
// Temporary data goes to disk, since building an index of all orders may need more than there is memory.
const sqliteMigrationSettings = "&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=cache_size(-32768)"

// migrateSQLite backs up a database that is behind, and then brings it up to date.
func migrateSQLite(ctx context.Context, cfg Config, path string) error {
	const lockPoll = 20 * time.Millisecond
	lock := flock.New(filepath.Join(cfg.DataDir, "migration.lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("cannot lock the data folder: %w", err)
	}
	defer lock.Close() //nolint:errcheck // The system drops the lock at exit in any case.

	// The file holds codes and secrets. SQLite would make it readable by all.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
	}
	pool := newPool(sqliteConnector(path, sqliteMigrationSettings, false), 1)
	defer pool.Close() //nolint:errcheck // The commit has decided the outcome.
	session, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer session.Close() //nolint:errcheck // It only returns to the pool.
	if err := session.Raw(requireWritableFile); err != nil && !cfg.ReadOnly {
		return err
	}

	m := migrator{conn: session, dialect: goose.DialectSQLite3, files: cfg.migrationFiles("sqlite"), log: cfg.Log,
		hasTable: "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?)"}
	format, missing, err := m.plan(ctx)
	if err != nil || len(missing) == 0 {
		return err
	}
	if _, err := session.ExecContext(ctx, "PRAGMA foreign_keys = off"); err != nil {
		return err
	}
	return m.apply(ctx, format, missing, func(ctx context.Context, tx *sql.Tx, runFiles func() error) error {
		// The transaction keeps writers out, so the backup misses nothing.
		if format > 0 {
			if err := backUpBeforeMigrating(ctx, cfg, path, format); err != nil {
				return err
			}
		}
		return keepingReferencesAndIDs(ctx, tx, runFiles)
	})
}

// requireWritableFile is for sql.Conn.Raw. SQLite opens a file that it may not write for reading, without a word.
func requireWritableFile(raw any) error {
	readOnly, err := raw.(*conn).driverConn.(interface{ IsReadOnly(string) (bool, error) }).IsReadOnly("main")
	if readOnly {
		return errors.New("the file is read-only: " + permissionAdvice)
	}
	return err
}

// backUpBeforeMigrating replaces the backup of an earlier try, since the shop may have sold more since then.
func backUpBeforeMigrating(ctx context.Context, cfg Config, source string, format int64) error {
	target := filepath.Join(cfg.DataDir, fmt.Sprintf("before-upgrade-format-%d.db", format))
	defer showProgress(cfg.Log, "backing up the database before its migration", "file", target)()
	unfinished, _ := fs.Glob(os.DirFS(cfg.DataDir), ".before-upgrade-*.partial*") // A killed try leaves these.
	for _, name := range unfinished {
		_ = os.Remove(filepath.Join(cfg.DataDir, name))
	}
	return writeBackup(ctx, source, target, os.Rename)
}

// keepingReferencesAndIDs runs a migration, and fails it if it leaves more rows without their parent than it found.
// It also restores each table's highest ID ever, which a copy of the table forgets if that row has been deleted.
func keepingReferencesAndIDs(ctx context.Context, tx *sql.Tx, runFiles func() error) error {
	const (
		countOrphans = "SELECT count(*) FROM pragma_foreign_key_check"
		rememberIDs  = "CREATE TEMP TABLE last_ids AS SELECT name, seq FROM sqlite_sequence"
		restoreIDs   = `
			INSERT INTO last_ids SELECT name, seq FROM sqlite_sequence;
			DELETE FROM sqlite_sequence;
			INSERT INTO sqlite_sequence SELECT name, max(seq) FROM last_ids
				WHERE name IN (SELECT name FROM sqlite_schema) GROUP BY name`
	)
	var hasIDs bool
	var before, after int
	err := errors.Join(tx.QueryRowContext(ctx, countOrphans).Scan(&before),
		tx.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = 'sqlite_sequence'").Scan(&hasIDs))
	if err == nil && hasIDs {
		_, err = tx.ExecContext(ctx, rememberIDs)
	}
	if err == nil {
		err = runFiles()
	}
	if err == nil && hasIDs {
		_, err = tx.ExecContext(ctx, restoreIDs)
	}
	if err == nil {
		err = tx.QueryRowContext(ctx, countOrphans).Scan(&after)
	}
	if err == nil && after > before {
		return fmt.Errorf("it would leave %d rows that refer to a missing row", after-before)
	}
	return err
}
