// Package sales sells. It is the only code that changes stock, an order or a queue.
//
// A purchase goes through purchase.go, then refusal.go or batcher.go, then transaction.go. There each command is
// applied to a ledger: an in-memory copy of the locked rows, which load.go fills and save.go writes back.
package sales

import (
	"context"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/buyerlock"
	"doorbuster/internal/store/database"
	"doorbuster/internal/store/idgen"
	"doorbuster/internal/store/redisconn"
	"doorbuster/internal/webhooks"
)

// answerWithin bounds a request from its arrival, whatever hangs.
const answerWithin = 2500 * time.Millisecond

var readLimits = coalesce.Limits{Size: maxBatchCommands, Timeout: answerWithin}

// Config is what a Service needs.
type Config struct {
	DB    *database.DB
	Redis redis.UniversalClient
	// RedisAvailable reports whether Redis is worth trying.
	RedisAvailable func() bool
	IDs            idgen.Generator
	Clock          domain.Clock
	Log            *slog.Logger
	Tally          Tally
	Meter          Meter
	// BuyerRate limits each buyer's requests a second. At 0 there is no limit.
	BuyerRate int
	// PaymentProvider names the provider that takes payments and makes their refunds, or is "".
	PaymentProvider string
	// QueueNotices, if set, is given each transaction's events before it commits.
	QueueNotices func(context.Context, *ent.Tx, []webhooks.Event) error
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
type Service struct {
	Config
	locks          *buyerlock.Locks
	guesses        *redisconn.Limiter
	buyerRate      *buyerRateLimit
	snapshots      *snapshots
	voucherOfOrder *voucherOfOrder
	batcher        *batcher

	refusals   *coalesce.Group[*purchase, error]
	entries    *coalesce.Group[buyerKey, *ent.Entry]
	leavers    *coalesce.Group[span, int]
	allowances *coalesce.Group[allowanceQuery, []domain.Allowance]
}

// New makes a Service.
func New(cfg Config) *Service {
	s := &Service{
		Config:         cfg,
		locks:          buyerlock.New(cfg.Redis),
		guesses:        redisconn.NewLimiter(cfg.Redis),
		buyerRate:      newBuyerRateLimit(cfg.BuyerRate),
		snapshots:      newSnapshots(cfg.DB),
		voucherOfOrder: newVoucherOfOrder(cfg.DB),
	}
	s.batcher = newBatcher(s.commitBatch)
	s.refusals = coalesce.New(readLimits, s.refuse)
	s.entries = coalesce.ByKey(fieldLimits, s.newestEntries)
	s.leavers = coalesce.ByKey(fieldLimits, s.countLeavers)
	s.allowances = coalesce.New(fieldLimits, s.readAllowances)
	return s
}
