// Package webhooks stores events with the changes that cause them, and delivers them to the shop.
package webhooks

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/periodic"
	"doorbuster/internal/store/database"
)

const (
	// receiversInterval is how soon a server learns of a receiver that another has added.
	receiversInterval = time.Second
	passTimeout       = 5 * time.Second
	// maxWriters is how many database connections background work may hold for writing.
	maxWriters = 2
)

// Config is what a Service needs.
type Config struct {
	DB    *database.DB
	Clock domain.Clock
	Log   *slog.Logger
	// AllowPrivate lets receivers be on private, loopback and link-local addresses.
	AllowPrivate bool
	// Crowded reports whether buyers are pressing on this server.
	Crowded func() bool
}

// Service keeps receivers and delivers to them.
type Service struct {
	Config

	timeout time.Duration
	writers *semaphore.Weighted
	// changed is signalled when this server has added or deleted a receiver.
	changed chan struct{}
}

// New makes a Service.
func New(cfg Config) *Service {
	return &Service{Config: cfg, timeout: requestTimeout, writers: semaphore.NewWeighted(maxWriters), changed: make(chan struct{}, 1)}
}

// Run delivers and prunes until ctx ends. Any number of servers may run it on one database.
func (s *Service) Run(ctx context.Context) error {
	var loops sync.WaitGroup
	defer loops.Wait()
	loops.Go(func() {
		periodic.Job{Every: pruneInterval, Pass: s.prune, Log: s.Log, Failure: "cannot prune webhook deliveries"}.Run(ctx)
	})

	lanes := map[int64]context.CancelFunc{}
	matchLanesToReceivers := func(ctx context.Context) error {
		ids, err := s.receiverIDs(ctx)
		if err != nil {
			return err
		}
		for id, stop := range lanes {
			if !slices.Contains(ids, id) {
				stop()
				delete(lanes, id)
			}
		}
		for _, id := range ids {
			if lanes[id] == nil {
				ctx, stop := context.WithCancel(ctx)
				lanes[id] = stop
				loops.Go(func() { s.newLane(id).run(ctx) })
			}
		}
		return nil
	}
	periodic.Job{
		Every: receiversInterval, Wake: s.changed, Pass: matchLanesToReceivers, Log: s.Log, Failure: "cannot read the webhook receivers",
	}.Run(ctx)
	return nil
}

func (s *Service) receiverIDs(ctx context.Context) ([]int64, error) {
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	return s.DB.Webhook.Query().IDs(ctx)
}

func (s *Service) wake() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// write is a transaction for background work, which must leave connections for staff.
func (s *Service) write(ctx context.Context, work func(tx *ent.Tx) error) error {
	if err := s.writers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.writers.Release(1)
	return s.DB.Tx(ctx, work)
}
