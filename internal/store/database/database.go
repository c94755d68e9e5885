// Package database opens PostgreSQL or SQLite behind one ent client, and holds all that differs between the two.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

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
}

// DB is an open database. Its embedded client is for reading: all writes go through Tx or SaleTx.
type DB struct {
	*ent.Client
	// Sale reads on the connections kept for the crowd. Only for look-ups by a key, with statements that recur.
	Sale *ent.Client

	dialect string
	pools   pools
	writer  *ent.Client
	batcher *ent.Client
}

// pools keeps the crowd's connections apart from everyone else's, so that staff never queue behind buyers for one.
// One pool may have several of the jobs.
type pools struct{ read, write, saleRead, saleWrite *sql.DB }

// Open connects and applies the migrations that are missing.
func Open(ctx context.Context, cfg Config) (*DB, error) {
	if cfg.MaxConns == 0 {
		cfg.MaxConns = DefaultMaxConns
	}
	if cfg.MaxConns < MinConns {
		return nil, fmt.Errorf("the database needs at least %d connections", MinConns)
	}
	db, open := &DB{dialect: dialect.Postgres}, openPostgres
	if cfg.URL == "" {
		db.dialect, open = dialect.SQLite, openSQLite
	}
	var err error
	if db.pools, err = open(ctx, cfg); err != nil {
		return nil, err
	}
	db.Client, db.writer = db.clientOf(db.pools.read), db.clientOf(db.pools.write)
	db.Sale, db.batcher = db.clientOf(db.pools.saleRead), db.clientOf(db.pools.saleWrite)
	return db, nil
}

func (db *DB) clientOf(pool *sql.DB) *ent.Client {
	return ent.NewClient(ent.Driver(typesOnce{entsql.OpenDB(db.dialect, pool)}))
}

func (db *DB) postgres() bool { return db.dialect == dialect.Postgres }

// Pools names each distinct connection pool, for metrics.
func (db *DB) Pools() map[string]*sql.DB {
	if db.postgres() {
		return map[string]*sql.DB{"general": db.pools.read, "sale": db.pools.saleWrite}
	}
	return map[string]*sql.DB{"general": db.pools.read, "sale": db.pools.saleRead, "writer": db.pools.write}
}

// Ping checks that the database answers.
func (db *DB) Ping(ctx context.Context) error {
	var one int
	return db.pools.read.QueryRowContext(ctx, "SELECT 1").Scan(&one)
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
