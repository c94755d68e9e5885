package database

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/pressly/goose/v3"
)

// migrationLockID is the advisory lock that lets one server migrate while the others wait.
const migrationLockID = 0x646f6f72

// migratePostgres uses a connection without the sale's timeouts, since a migration may be long.
func migratePostgres(ctx context.Context, cfg Config, servers *postgresServers) error {
	pool := sql.OpenDB(servers.plainConnector())
	defer pool.Close() //nolint:errcheck // Closing the session is what releases the lock.
	session, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer session.Close() //nolint:errcheck // It only returns to the pool.

	var locked bool
	const patience = "SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = '60s';"
	if _, err = session.ExecContext(ctx, patience+stopWithClient); err == nil {
		err = session.QueryRowContext(ctx, "SELECT pg_try_advisory_lock($1)", migrationLockID).Scan(&locked)
	}
	if err == nil && !locked {
		done := showProgress(cfg.Log, "waiting for another server's migration")
		_, err = session.ExecContext(ctx, "SELECT pg_advisory_lock($1)", migrationLockID)
		done()
	}
	if err != nil {
		return fmt.Errorf("cannot take the migration lock: %w", err)
	}

	m := migrator{conn: session, dialect: goose.DialectPostgres, files: cfg.migrationFiles("postgres"), log: cfg.Log,
		hasTable: "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1)"}
	format, missing, err := m.plan(ctx)
	if err == nil {
		err = checkEncoding(ctx, cfg, session, format)
	}
	if err != nil || len(missing) == 0 {
		return err
	}
	return m.apply(ctx, format, missing, func(_ context.Context, _ *sql.Tx, runFiles func() error) error { return runFiles() })
}

// checkEncoding refuses to make a shop in a database that cannot hold every character. A shop that is already in one
// only gets a warning, as does SQL_ASCII, which stores any bytes but cannot read them as letters.
func checkEncoding(ctx context.Context, cfg Config, session *sql.Conn, format int64) error {
	const advice = "use one made with CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0"
	var encoding string
	if err := session.QueryRowContext(ctx, "SHOW server_encoding").Scan(&encoding); err != nil || encoding == "UTF8" {
		return err
	}
	if format == 0 && encoding != "SQL_ASCII" {
		return fmt.Errorf("the database's encoding is %s, which cannot hold all text: %s", encoding, advice)
	}
	cfg.Log.Warn("the database's encoding is not UTF8, so some text may be refused: "+advice, "encoding", encoding)
	return nil
}
