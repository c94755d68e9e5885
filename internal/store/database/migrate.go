package database

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path"
	"sync"
	"time"

	"github.com/pressly/goose/v3"
	versions "github.com/pressly/goose/v3/database"
)

// goose names the files and keeps the version table, but does not run them: it commits after each file, so a failure
// in the second would leave a shop that neither the old release nor the new one can open.

//go:embed migrations
var migrations embed.FS

// progressInterval is how often a long step says that it is still at work.
const progressInterval = 5 * time.Second

// migrator brings one database up to date. Its caller keeps other processes from migrating meanwhile.
type migrator struct {
	conn    *sql.Conn
	dialect goose.Dialect
	// files has a file for each format, named like 0001_schema.sql.
	files fs.FS
	log   *slog.Logger
	// hasTable is a query for whether the table named by its one parameter exists.
	hasTable string
}

// migrationFiles gives the migrations in the folder "postgres" or "sqlite".
func (cfg Config) migrationFiles(folder string) fs.FS {
	all := cfg.migrations
	if all == nil {
		all = migrations
	}
	files, _ := fs.Sub(all, path.Join("migrations", folder)) // It fails only on a malformed name.
	return files
}

// plan gives the database's format, which is 0 for an empty one, and the files that it lacks. It writes nothing.
func (m migrator) plan(ctx context.Context) (format int64, missing []string, err error) {
	if format, err = m.storedFormat(ctx); err != nil {
		return 0, nil, err
	}
	names, err := fs.Glob(m.files, "*.sql")
	if err != nil {
		return 0, nil, err
	}
	for i, name := range names {
		if number, err := goose.NumericComponent(name); err != nil || number != int64(i+1) {
			return 0, nil, fmt.Errorf("the migration %s should have the number %04d", name, i+1)
		}
	}
	if format > int64(len(names)) {
		return 0, nil, fmt.Errorf("the database is from a newer release (format %d, and this one reads up to %d): "+
			"upgrade Doorbuster", format, len(names))
	}
	return format, names[format:], nil
}

func (m migrator) storedFormat(ctx context.Context) (format int64, err error) {
	var versioned, isShop bool
	err = errors.Join(
		m.conn.QueryRowContext(ctx, m.hasTable, goose.DefaultTablename).Scan(&versioned),
		m.conn.QueryRowContext(ctx, m.hasTable, "vouchers").Scan(&isShop))
	if err == nil && isShop { // Another program may well have vouchers.
		err = m.conn.QueryRowContext(ctx, m.hasTable, "stock_adjustments").Scan(&isShop)
	}
	if err == nil && versioned {
		err = m.conn.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM "+goose.DefaultTablename).Scan(&format)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot read the database's version: %w", err)
	}
	if format > 0 && !isShop {
		return 0, fmt.Errorf("the database belongs to another program (it has a %s table, but no shop): give Doorbuster "+
			"a database of its own, or in PostgreSQL an empty schema, with search_path=NAME in the URL", goose.DefaultTablename)
	}
	return format, nil
}

// apply runs the missing files in one transaction. It calls around to run them, for the dialect's own steps.
func (m migrator) apply(ctx context.Context, format int64, missing []string,
	around func(ctx context.Context, tx *sql.Tx, runFiles func() error) error,
) error {
	log := m.log
	if format == 0 {
		log = slog.New(slog.DiscardHandler) // Making a new shop is no upgrade.
	}
	tx, err := m.conn.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("cannot migrate the database: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit, and a broken connection rolls back by itself.
	if err := around(ctx, tx, func() error { return m.runFiles(ctx, tx, log, format, missing) }); err != nil {
		return fmt.Errorf("cannot migrate the database, which is left as it was: %w", err)
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("cannot commit the database's migration: %w", err)
	}
	log.Info("migrated the database", "from_format", format, "to_format", format+int64(len(missing)))
	return nil
}

func (m migrator) runFiles(ctx context.Context, tx *sql.Tx, log *slog.Logger, format int64, missing []string) error {
	store, err := versions.NewStore(m.dialect, goose.DefaultTablename)
	if err != nil {
		return err
	}
	var versioned bool
	if err = tx.QueryRowContext(ctx, m.hasTable, goose.DefaultTablename).Scan(&versioned); err == nil && !versioned {
		if err = store.CreateVersionTable(ctx, tx); err == nil {
			err = store.Insert(ctx, tx, versions.InsertRequest{Version: 0})
		}
	}
	if err != nil {
		return err
	}
	for i, name := range missing {
		statements, err := fs.ReadFile(m.files, name)
		if err != nil {
			return err
		}
		done := showProgress(log, "migrating the database", "file", name, "step", fmt.Sprintf("%d/%d", i+1, len(missing)))
		_, err = tx.ExecContext(ctx, string(statements))
		done()
		if err == nil {
			err = store.Insert(ctx, tx, versions.InsertRequest{Version: format + int64(i+1)})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// showProgress logs a step now, and again with the time that it has taken, until done is called.
func showProgress(log *slog.Logger, step string, attributes ...any) (done func()) {
	log = log.With(attributes...)
	log.Info(step)
	start, ticker, stop := time.Now(), time.NewTicker(progressInterval), make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for {
			select {
			case <-ticker.C:
				log.Info("still "+step, "elapsed", time.Since(start).Round(time.Second))
			case <-stop:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(stop)
		reporter.Wait()
	}
}
