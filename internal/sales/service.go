// Package sales sells. It is the only code that changes stock, an order or a queue.
package sales

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/ent"
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
	"doorbuster/internal/idgen"
)

// DefaultBuyerRate is how many requests a second one buyer may send to one server.
const DefaultBuyerRate = 100

// Config is what a Service needs.
type Config struct {
	DB    *database.DB
	Redis redis.UniversalClient
	IDs   idgen.Generator
	Clock domain.Clock
	Log   *slog.Logger
	Tally Tally
	Meter Meter
	// BuyerRate limits each buyer's requests a second. At 0 there is no limit.
	BuyerRate int
}

// Tally counts for a campaign's live view. Its methods must not block.
type Tally interface {
	CountOrders(campaignID int64, at time.Time, n int)
	CountRefusal(campaignID int64, code domain.Code)
}

// Meter measures for operators. Its methods must not block.
type Meter interface {
	// Purchase notes an answer, whose code is "" for an order.
	Purchase(outcome domain.Code, took time.Duration)
	Batch(commands int)
	LockFailure()
}

// Service sells.
type Service struct{ Config }

// New makes a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// Run expires holds and serves queues until ctx ends. Purchases do not depend on it.
func (s *Service) Run(ctx context.Context) error { return nil }

// QueueDepth counts the commands that wait for a batch.
func (s *Service) QueueDepth() int { return 0 }

// Changed must be called after committing a change to vouchers elsewhere, so that this server sees it at once.
func (s *Service) Changed(voucherIDs ...int64) {}

// Purchase buys one unit.
func (s *Service) Purchase(ctx context.Context, who domain.Caller, voucherID int64, key string) (*ent.Order, error) {
	return nil, errors.New("not written yet")
}

// AddImportedUnits adds a unit for each code that tx switches on. The caller has locked the voucher, and calls Changed.
func (s *Service) AddImportedUnits(ctx context.Context, tx *ent.Tx, locked *ent.Voucher, n int) error {
	return errors.New("not written yet")
}
