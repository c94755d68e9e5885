package database

import (
	"context"
	"database/sql/driver"
)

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

// stopWithClient makes PostgreSQL end a long statement whose client has been killed. A server on Windows cannot.
const stopWithClient = `DO $$ BEGIN SET client_connection_check_interval = '1s'; EXCEPTION WHEN OTHERS THEN END $$;`

func openPostgres(ctx context.Context, cfg Config) (pools, error) {
	servers, err := newPostgresServers(cfg)
	if err != nil {
		return pools{}, err
	}
	if err := migratePostgres(ctx, cfg, servers); err != nil {
		return pools{}, err
	}
	setup := sessionSettings
	if _, given := servers.hosts[0].Runtime[idleSetting]; !given {
		setup += idleTimeout
	}
	general := newPool(postgresConnector(servers, setup+stopWithClient, false), cfg.MaxConns/2)
	sale := newPool(postgresConnector(servers, setup+saleSettings, true), cfg.MaxConns-cfg.MaxConns/2)
	return pools{read: general, write: general, saleRead: sale, saleWrite: sale}, nil
}

func postgresConnector(servers *postgresServers, setup string, prepare bool) connector {
	return func(ctx context.Context) (driver.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		opened, socket, err := servers.connect(ctx)
		if err != nil {
			return nil, err
		}
		c := newConn(opened, socket, prepare)
		if _, err := c.ExecContext(ctx, setup, nil); err != nil {
			_ = c.Close()
			return nil, &connectError{err}
		}
		return c, nil
	}
}
