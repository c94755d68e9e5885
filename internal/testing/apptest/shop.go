// Package apptest runs the real server inside a test, and speaks GraphQL to it or to a real process.
package apptest

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

// Patience is how long a test waits for something that should happen at once, on a machine that may be busy.
const Patience = time.Minute

// Shop is a running server. Its clients may be used from any goroutine.
type Shop struct {
	// URL has no path and no trailing slash.
	URL   string
	Clock *Clock
	// App is nil for a real process.
	App *app.App
	// Stop stops an App as SIGTERM would, and waits.
	Stop func()

	t         testing.TB
	transport *http.Transport
	keys      *keyring
	log       *LogBuffer
}

// Option changes the server's settings.
type Option func(*app.Config)

// Each runs test in parallel on the embedded stores and, where there are servers, on PostgreSQL and Redis.
func Each(t *testing.T, test func(t *testing.T, s *Shop), options ...Option) {
	t.Helper()
	dbtest.EachConfig(t, withShop(test, options))
}

// EachAlone is Each for a test with a crowd, which would starve others that ran beside it.
func EachAlone(t *testing.T, test func(t *testing.T, s *Shop), options ...Option) {
	t.Helper()
	dbtest.EachConfigAlone(t, withShop(test, options))
}

func withShop(test func(t *testing.T, s *Shop), options []Option) func(*testing.T, database.Config) {
	return func(t *testing.T, db database.Config) {
		cfg := app.Config{Database: db}
		if db.URL != "" {
			cfg.RedisURL = testenv.Redis(t)
		}
		test(t, Start(t, cfg, options...))
	}
}

// Embedded starts a server on the embedded stores, for a test to which the database makes no difference.
func Embedded(t testing.TB, options ...Option) *Shop {
	t.Helper()
	return Start(t, app.Config{Database: database.Config{DataDir: t.TempDir()}}, options...)
}

// Start starts a server on the stores that cfg names, until the test ends. Webhooks may go to loopback.
func Start(t testing.TB, cfg app.Config, options ...Option) *Shop {
	t.Helper()
	const maxConns = 8 // Many tests share one PostgreSQL.
	s := newShop(t, &Clock{}, &keyring{})
	cfg.Clock, cfg.WebhookAllowPrivate = s.Clock.Now, true
	if cfg.Database.MaxConns == 0 {
		cfg.Database.MaxConns = maxConns
	}
	s.serve(app.New, cfg, options)
	return s
}

// Second starts another server with the same stores, clock and keys.
func (s *Shop) Second(options ...Option) *Shop {
	s.t.Helper()
	second := newShop(s.t, s.Clock, s.keys)
	second.serve(s.App.Twin, s.App.Config, options)
	return second
}

// Remote speaks to a real process, whose clock cannot be set.
func Remote(t testing.TB, url, ownerKey string) *Shop {
	s := newShop(t, &Clock{}, &keyring{secrets: map[domain.Role]string{domain.Owner: ownerKey}})
	s.URL = url
	return s
}

func newShop(t testing.TB, clock *Clock, keys *keyring) *Shop {
	const idleConns = 256
	s := &Shop{t: t, Clock: clock, keys: keys, log: &LogBuffer{}, transport: &http.Transport{MaxIdleConnsPerHost: idleConns}}
	t.Cleanup(s.transport.CloseIdleConnections)
	return s
}

func (s *Shop) serve(build func(context.Context, app.Config) (*app.App, error), cfg app.Config, options []Option) {
	t := s.t
	t.Helper()
	cfg.Log = slog.New(slog.NewTextHandler(s.log, nil))
	for _, option := range options {
		option(&cfg)
	}
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	var err error
	s.App, err = build(ctx, cfg)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s.URL = "http://" + listener.Addr().String()

	stopped := make(chan error, 1)
	go func() { stopped <- s.App.Serve(ctx, listener) }()
	s.Stop = sync.OnceFunc(func() {
		s.transport.CloseIdleConnections() // The server would wait for those that were dialled and never used.
		cancel()
		assert.NoError(t, <-stopped)
	})
	t.Cleanup(func() {
		s.Stop()
		assert.NoError(t, s.App.Close())
		if t.Failed() {
			t.Logf("log of %s:\n%s", s.URL, s.Log())
		}
	})
}

// Log is all that an App has logged.
func (s *Shop) Log() string { return s.log.String() }

// LogBuffer keeps what any goroutine writes.
type LogBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *LogBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *LogBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

// Eventually waits until done reports true, and fails the test if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	const poll = 20 * time.Millisecond
	for giveUp := time.Now().Add(Patience); !done(); time.Sleep(poll) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
