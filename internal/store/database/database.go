// Package database opens PostgreSQL or SQLite behind one ent client, and holds all that differs between the two.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync/atomic"
	"time"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"golang.org/x/sync/singleflight"

	"doorbuster/ent"
)

// Connection limits. Four servers on the default fit under PostgreSQL's own default of 100.
const (
	DefaultMaxConns = 20
	MinConns        = 2
)

// Config says which database to open.
type Config struct {
	// URL is PostgreSQL's. Without one, SQLite is kept in DataDir.
	URL      string
	DataDir  string
	MaxConns int
	// ReadOnly is for a command that only reads, and so may use a standby.
	ReadOnly bool
	// Log gets warnings and a migration's progress. It is slog's default if nil.
	Log *slog.Logger

	// migrations stands in for the embedded ones in tests.
	migrations fs.FS
}

// DB is an open database. Its embedded client is for reading: all writes go through Tx or SaleTx.
type DB struct {
	*ent.Client
	// Sale reads on the connections kept for the crowd. Only for look-ups by a key, with statements that recur.
	Sale *ent.Client

	dialect    string
	pools      pools
	writer     *ent.Client
	saleWriter *ent.Client

	dataDir string
	// diskWasFull is set by a write that found no room, and cleared by Ready once there is some.
	diskWasFull atomic.Bool
	readiness   singleflight.Group
	lastAnswer  atomic.Pointer[time.Time]
}

// pools keeps the crowd's connections apart from everyone else's, so that staff never queue behind buyers for one.
// One pool may have several of the jobs.
type pools struct{ read, write, saleRead, saleWrite *sql.DB }

// Open connects and applies the migrations that are missing.
func Open(ctx context.Context, cfg Config) (*DB, error) {
	cfg.MaxConns, cfg.Log = cmp.Or(cfg.MaxConns, DefaultMaxConns), cmp.Or(cfg.Log, slog.Default())
	if cfg.MaxConns < MinConns {
		return nil, fmt.Errorf("the database needs at least %d connections", MinConns)
	}
	db, open := &DB{dialect: dialect.Postgres, dataDir: cfg.DataDir}, openPostgres
	if cfg.URL == "" {
		db.dialect, open = dialect.SQLite, openSQLite
	}
	var err error
	if db.pools, err = open(ctx, cfg); err != nil {
		return nil, err
	}
	db.Client, db.writer = db.clientOf(db.pools.read), db.clientOf(db.pools.write)
	db.Sale, db.saleWriter = db.clientOf(db.pools.saleRead), db.clientOf(db.pools.saleWrite)
	return db, nil
}

func (db *DB) clientOf(pool *sql.DB) *ent.Client {
	return ent.NewClient(ent.Driver(answerClock{columnTypeCache{entsql.OpenDB(db.dialect, pool)}, &db.lastAnswer}))
}

func (db *DB) postgres() bool { return db.dialect == dialect.Postgres }

// Pools names each distinct connection pool, for metrics.
func (db *DB) Pools() map[string]*sql.DB {
	if db.postgres() {
		return map[string]*sql.DB{"general": db.pools.read, "sale": db.pools.saleWrite}
	}
	return map[string]*sql.DB{"general": db.pools.read, "sale": db.pools.saleRead, "writer": db.pools.write}
}

// Close closes every pool.
func (db *DB) Close() error {
	var err error
	for _, pool := range db.Pools() {
		err = errors.Join(err, pool.Close())
	}
	return err
}

func newPool(connector connector, size int) *sql.DB {
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}
