package database

import (
	"context"
	"database/sql/driver"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
)

// SQLiteFile is the embedded database's name in the data folder.
const SQLiteFile = "doorbuster.db"

const sqliteReaders = 4

// Times are stored as whole microseconds, which sort correctly whatever their zone or precision.
const sqliteSettings = "_time_integer_format=unix_micro&_inttotime=1&_pragma=busy_timeout(5000)&_pragma=foreign_keys(1)"

const sqliteWriterSettings = "&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
	"&_pragma=cache_size(-32768)&_pragma=temp_store(MEMORY)&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(67108864)"

const sqliteReaderSettings = "&_pragma=query_only(1)"

func openSQLite(ctx context.Context, cfg Config) (pools, error) {
	const lockPoll = 20 * time.Millisecond
	if err := makeFolder(cfg.DataDir); err != nil {
		return pools{}, err
	}
	path, err := filepath.Abs(filepath.Join(cfg.DataDir, SQLiteFile))
	if err != nil {
		return pools{}, err
	}
	migrating := flock.New(filepath.Join(cfg.DataDir, "migration.lock"))
	if _, err := migrating.TryLockContext(ctx, lockPoll); err != nil {
		return pools{}, fmt.Errorf("cannot lock the data folder: %w", err)
	}
	defer migrating.Close() //nolint:errcheck // The system drops the lock at exit in any case.

	// The file holds codes and secrets. SQLite would make it readable by all.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
	}
	writer := newPool(sqliteConnector(path, sqliteWriterSettings, true), 1)
	if err := migrate(ctx, writer, "sqlite"); err != nil {
		_ = writer.Close()
		return pools{}, fmt.Errorf("%s: %w", path, err)
	}
	return pools{
		read:      newPool(sqliteConnector(path, sqliteReaderSettings, false), sqliteReaders),
		saleRead:  newPool(sqliteConnector(path, sqliteReaderSettings, true), sqliteReaders),
		write:     writer,
		saleWrite: writer,
	}, nil
}

func sqliteConnector(path, settings string, prepare bool) connector {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: sqliteSettings + settings}
	return func(context.Context) (driver.Conn, error) {
		opened, err := new(sqlite.Driver).Open(address.String())
		if err != nil {
			return nil, err
		}
		return newConn(opened, nil, prepare), nil
	}
}

// ClaimFolder keeps a second server out of a data folder until release is called. Two would share the database but
// not the embedded Redis.
func ClaimFolder(dir string) (release func() error, err error) {
	if err := makeFolder(dir); err != nil {
		return nil, err
	}
	claim := flock.New(filepath.Join(dir, "server.lock"))
	switch locked, err := claim.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	case !locked:
		return nil, fmt.Errorf("another Doorbuster server is using the data folder %s: stop it, or choose another --data-dir", dir)
	}
	return claim.Close, nil
}

func makeFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder: %w", err)
	}
	return nil
}
