// Package files imports codes and invited buyers, and exports orders, rankings and personal links.
package files

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/sales"
	"doorbuster/internal/store/database"
)

// How much one server does at once. These bound its memory, its temporary files and the connections held.
const (
	maxImports      = 2
	maxExportBuilds = 2
	// maxExports also counts those that wait for their turn or are being sent.
	maxExports = 8
)

// Config is what a Service needs.
type Config struct {
	DB    *database.DB
	Auth  *auth.Service
	Sales *sales.Service
	Clock domain.Clock
	Log   *slog.Logger
	// BaseURL gives the scheme and host at which a request's sender reaches the server.
	BaseURL func(*http.Request) string
}

// Service imports and exports.
type Service struct {
	Config
	imports, exports, builds slots
}

// New makes a Service.
func New(cfg Config) *Service {
	return &Service{cfg, make(slots, maxImports), make(slots, maxExports), make(slots, maxExportBuilds)}
}

// slots limits how many do something at once.
type slots chan struct{}

func (s slots) take(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s slots) tryTake() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) release() { <-s }

// A pacer leaves gaps between the transactions of a long job, in which a sale has SQLite's one writer to itself.
type pacer struct{ next time.Time }

// tx runs a transaction, after a gap half as long as the one before took. Waiting for the writer counts, so the gaps
// widen during a sale.
func (p *pacer) tx(ctx context.Context, db *database.DB, work func(*ent.Tx) error) error {
	const maxGap = 200 * time.Millisecond
	if err := sleep(ctx, time.Until(p.next)); err != nil {
		return err
	}
	start := time.Now()
	err := db.Tx(ctx, work)
	p.next = time.Now().Add(min(time.Since(start)/2, maxGap))
	return err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
