package database

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"github.com/lib/pq/pqerror"
)

// answeredWithin is shorter than any deadline, so a database that has hung for a whole call has not answered in it.
const answeredWithin = time.Second

// IsOnlySlow reports whether a call ran out of time, having stored nothing, while the database was answering others.
// That is how a server or a database with too much to do fails. A database that is away answers nobody.
func (db *DB) IsOnlySlow(err error) bool {
	outOfTime := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) ||
		errors.Is(err, sql.ErrTxDone) || postgresCode(err) == pqerror.IdleInTransactionSessionTimeout
	last := db.lastAnswer.Load()
	return outOfTime && !errors.Is(err, ErrCommitUnknown) && last != nil && time.Since(*last) < answeredWithin
}

// answerClock is a driver that notes when a read last worked. Background work reads several times a second.
type answerClock struct {
	columnTypeCache
	last *atomic.Pointer[time.Time]
}

func (d answerClock) Query(ctx context.Context, query string, args, into any) error {
	err := d.columnTypeCache.Query(ctx, query, args, into)
	if err == nil {
		d.last.Store(new(time.Now()))
	}
	return err
}
