// Package live follows vouchers and campaigns for those who watch them.
package live

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
	"doorbuster/internal/platform/periodic"
	"doorbuster/internal/store/database"
)

const (
	voucherInterval = 200 * time.Millisecond
	// An order waits for one flush and one reading, which together must stay under a second.
	flushInterval = 250 * time.Millisecond
	statsInterval = 500 * time.Millisecond
	pruneInterval = time.Minute

	// passTimeout is also how long a hung database can hold updates up after it has come back.
	passTimeout = 2500 * time.Millisecond
)

// To render a voucher costs about half a purchase, a sale two and a campaign's figures ten. To send any of them costs
// far less. At these paces watchers take a small share of one core, and 1,000 of them each hear within a second.
var (
	voucherPace = pace{watchers: 250, renderings: 250}
	salePace    = pace{watchers: 250, renderings: 25}
	statsPace   = pace{watchers: 500, renderings: 25}
)

// Config is what a Service needs.
type Config struct {
	DB     *database.DB
	Orders *orders.Service
	Clock  domain.Clock
	Log    *slog.Logger
}

// Service counts this server's sales, and shares what it reads among all watchers.
type Service struct {
	Config

	vouchers *feed[*ent.Voucher]
	sales    *feed[*ent.Campaign]
	stats    *feed[*Stats]
	// reads numbers the readings of sales and stats, which have no revision of their own.
	reads  atomic.Int64
	counts counts
}

// New makes a Service.
func New(cfg Config) *Service {
	s := &Service{Config: cfg}
	s.vouchers = newFeed(voucherPace, s.readVouchers)
	s.sales = newFeed(salePace, s.readSales)
	s.stats = newFeed(statsPace, s.readStats)
	return s
}

// Run does the background work until ctx ends, and then stores the last counts.
func (s *Service) Run(ctx context.Context) error {
	var loops sync.WaitGroup
	loops.Go(func() { s.repeat(ctx, voucherInterval, "cannot read the watched vouchers", s.vouchers.refresh) })
	loops.Go(func() { s.repeat(ctx, voucherInterval, "cannot read the watched sales", s.sales.refresh) })
	loops.Go(func() { s.repeat(ctx, statsInterval, "cannot read the watched campaigns", s.stats.refresh) })
	loops.Go(func() { s.repeat(ctx, flushInterval, "cannot store the live counts", s.flush) })
	loops.Go(func() { s.repeat(ctx, pruneInterval, "cannot prune the live counts", s.prune) })
	loops.Wait()
	if err := finish(ctx, s.flush); err != nil {
		s.Log.Warn("the last live counts are lost", "error", err)
	}
	return nil
}

func (s *Service) repeat(ctx context.Context, interval time.Duration, failure string, pass func(context.Context) error) {
	whole := func(ctx context.Context) error { return finish(ctx, pass) }
	periodic.Job{Every: interval, Pass: whole, Log: s.Log, Failure: failure}.Run(ctx)
}

// finish runs a pass to its end even if the server is stopping: an interrupted commit would lose its counts.
func finish(ctx context.Context, pass func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), passTimeout)
	defer cancel()
	return pass(ctx)
}
