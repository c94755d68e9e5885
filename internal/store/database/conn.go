package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"net"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/lib/pq/pqerror"
)

const (
	// maxStatements is how many prepared statements a connection keeps.
	maxStatements = 128
	// socketTimeout is for calls without a deadline. It is above statement_timeout, whose error says more.
	socketTimeout = 35 * time.Second
)

// driverConn is what both lib/pq and modernc.org/sqlite offer.
type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.QueryerContext
	driver.ExecerContext
	driver.SessionResetter
	driver.Validator
}

type driverStmt interface {
	driver.Stmt
	driver.StmtQueryContext
	driver.StmtExecContext
}

// conn adds two things to a driver's connection: deadlines on its socket, since a context cannot interrupt lib/pq
// in a hung read, and statements that are prepared once.
type conn struct {
	driverConn
	socket     net.Conn                           // nil for SQLite
	statements *simplelru.LRU[string, driverStmt] // nil where each statement is planned afresh
}

func newConn(inner driver.Conn, socket net.Conn, prepare bool) *conn {
	c := &conn{driverConn: inner.(driverConn), socket: socket}
	if prepare {
		c.statements, _ = simplelru.NewLRU(maxStatements, func(_ string, s driverStmt) { _ = s.Close() })
	}
	return c
}

// setDeadline puts the context's deadline on the socket, and gives the context that the driver should see.
func (c *conn) setDeadline(ctx context.Context) context.Context {
	if c.socket == nil {
		return ctx
	}
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(socketTimeout)
	}
	_ = c.socket.SetDeadline(deadline) // On a closed socket, the call itself fails next.
	// Given a context that can end, lib/pq starts a goroutine for each call, and cancels over a new connection.
	return context.Background()
}

func (c *conn) prepared(ctx context.Context, query string) (driverStmt, error) {
	if s, ok := c.statements.Get(query); ok {
		return s, nil
	}
	s, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	c.statements.Add(query, s.(driverStmt))
	return s.(driverStmt), nil
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if ctx = c.setDeadline(ctx); c.statements == nil || len(args) == 0 {
		return c.driverConn.QueryContext(ctx, query, args)
	}
	s, err := c.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return s.QueryContext(ctx, args)
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if ctx = c.setDeadline(ctx); c.statements == nil || len(args) == 0 {
		return c.driverConn.ExecContext(ctx, query, args)
	}
	s, err := c.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return s.ExecContext(ctx, args)
}

func (c *conn) BeginTx(ctx context.Context, opts driver.TxOptions) (driver.Tx, error) {
	driverCtx := c.setDeadline(ctx)
	if opts.ReadOnly {
		driverCtx = ctx // A snapshot's statements may run for minutes, so they are worth cancelling.
	}
	tx, err := c.driverConn.BeginTx(driverCtx, opts)
	if postgresCode(err) == pqerror.FeatureNotSupported {
		// A standby's answer to BEGIN READ WRITE: a proxy has changed servers under this connection.
		return nil, errors.Join(driver.ErrBadConn, err)
	} else if err != nil {
		return nil, err
	}
	return txWithDeadline{tx, c, ctx}, nil
}

func (c *conn) Close() error {
	const goodbyeTimeout = 100 * time.Millisecond
	if c.socket != nil {
		_ = c.socket.SetDeadline(time.Now().Add(goodbyeTimeout))
	} else if c.statements != nil {
		c.statements.Purge() // SQLite keeps the file open until its statements are closed.
	}
	return c.driverConn.Close()
}

// txWithDeadline ends a transaction within the deadline that it began with.
type txWithDeadline struct {
	driver.Tx
	conn *conn
	ctx  context.Context
}

func (t txWithDeadline) Commit() error {
	t.conn.setDeadline(t.ctx)
	return t.Tx.Commit()
}

func (t txWithDeadline) Rollback() error {
	t.conn.setDeadline(t.ctx)
	return t.Tx.Rollback()
}

// connector makes a function into a driver.Connector.
type connector func(context.Context) (driver.Conn, error)

func (f connector) Connect(ctx context.Context) (driver.Conn, error) { return f(ctx) }
func (f connector) Driver() driver.Driver                            { return f }
func (f connector) Open(string) (driver.Conn, error)                 { return f(context.Background()) }
