package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"time"

	"github.com/lib/pq"
)

const connectTimeout = 2500 * time.Millisecond

const sessionSettings = `
	SET TIME ZONE 'UTC';
	SET default_transaction_isolation = 'read committed';
	SET lock_timeout = '3s';
	SET statement_timeout = '30s';
	SET jit = off;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';`

// A frozen server can hold a voucher's row with one transaction and be next in line with a staff action. Twice the
// idle timeout keeps even that under 3 seconds. The URL may give another, for a distant or slow server.
const (
	idleSetting = "idle_in_transaction_session_timeout"
	idleTimeout = `SET ` + idleSetting + ` = '1200ms';`
)

// briefLockWait ends before the idle timeout, so that a frozen server has left the line when its row comes free.
// It can run twice for one row: for the first place in the line, and then for the holder.
const briefLockWait = `lock_timeout = '500ms';`

// Sale statements are planned once, often while the tables are still empty, and then run while they grow by
// thousands of rows a second. A plan that scans a table would never be noticed in time.
const saleSettings = `
	SET ` + briefLockWait + `
	SET statement_timeout = '5s';
	SET plan_cache_mode = force_generic_plan;
	SET enable_seqscan = off;
	SET enable_bitmapscan = off;`

// migrationLockID is the advisory lock that lets one server migrate while the others wait.
const migrationLockID = 0x646f6f72

func openPostgres(ctx context.Context, cfg Config) (pools, error) {
	settings, err := parsePostgresURL(cfg.URL)
	if err != nil {
		return pools{}, err
	}
	if err := migratePostgres(ctx, settings); err != nil {
		return pools{}, err
	}
	setup := sessionSettings
	if _, given := settings.Runtime[idleSetting]; !given {
		setup += idleTimeout
	}
	general := newPool(postgresConnector(settings, setup, false), cfg.MaxConns/2)
	sale := newPool(postgresConnector(settings, setup+saleSettings, true), cfg.MaxConns-cfg.MaxConns/2)
	return pools{read: general, write: general, saleRead: sale, saleWrite: sale}, nil
}

func parsePostgresURL(address string) (pq.Config, error) {
	settings, err := pq.NewConfig(address)
	if malformed, ok := errors.AsType[*url.Error](err); ok {
		err = malformed.Err // The whole error would repeat the password.
	}
	if err != nil {
		return settings, fmt.Errorf("the database URL is not of the form postgres://user:password@host/name: %w", err)
	}
	if settings.SSLMode == "" && os.Getenv("PGSSLMODE") == "" {
		settings.SSLMode = pq.SSLModePrefer // What psql does with the same URL.
	}
	return settings, nil
}

func postgresConnector(settings pq.Config, setup string, prepare bool) connector {
	return func(ctx context.Context) (driver.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		inner, err := pq.NewConnectorConfig(settings)
		if err != nil {
			return nil, err
		}
		dialer := &socketDialer{ctx: ctx}
		inner.Dialer(dialer)
		opened, err := inner.Connect(ctx)
		if err != nil {
			return nil, &connectError{err}
		}
		c := newConn(opened, dialer.socket, prepare)
		if _, err := c.ExecContext(ctx, setup, nil); err != nil {
			_ = c.Close()
			return nil, &connectError{err}
		}
		return c, nil
	}
}

// socketDialer keeps the socket that it dials, and bounds the handshake on it.
type socketDialer struct {
	ctx    context.Context
	socket net.Conn
}

func (d *socketDialer) Dial(network, address string) (net.Conn, error) {
	socket, err := new(net.Dialer).DialContext(d.ctx, network, address)
	if err != nil {
		return nil, err
	}
	d.socket = socket
	deadline, _ := d.ctx.Deadline()
	return socket, socket.SetDeadline(deadline)
}

func (d *socketDialer) DialTimeout(network, address string, _ time.Duration) (net.Conn, error) {
	return d.Dial(network, address)
}

// migratePostgres uses connections without the sale's timeouts, since a migration may be long.
func migratePostgres(ctx context.Context, settings pq.Config) error {
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = 4 * connectTimeout
	}
	plain, err := pq.NewConnectorConfig(settings)
	if err != nil {
		return err
	}
	pool := sql.OpenDB(plain)
	defer pool.Close() //nolint:errcheck // Closing the session is what releases the lock.
	holder, err := pool.Conn(ctx)
	if err != nil {
		return fmt.Errorf("cannot connect to PostgreSQL: %w", err)
	}
	defer holder.Close() //nolint:errcheck // It only returns to the pool.
	if _, err := holder.ExecContext(ctx, "SELECT pg_advisory_lock($1)", migrationLockID); err != nil {
		return fmt.Errorf("waiting for another server's migration: %w", err)
	}
	return migrate(ctx, pool, "postgres")
}
