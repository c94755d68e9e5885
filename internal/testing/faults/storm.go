package faults

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"doorbuster/internal/store/buyerlock"
)

const (
	freezeLength = buyerlock.Expiry + time.Second
	delayLength  = 300 * time.Millisecond
	longestDelay = 80 * time.Millisecond
	shortestGap  = 100 * time.Millisecond

	// The promised times.
	takeoverLimit    = 3 * time.Second
	unavailableLimit = 3 * time.Second
	resumeLimit      = 5 * time.Second

	// slowEvery is the number of rounds of quick faults to each round of slow ones.
	slowEvery = 8
)

// fault is one way to break things. When inject returns, the stores are back and selling should resume.
type fault struct {
	name   string
	inject func(*run, context.Context) error
	// limit is how long the servers in the rotation may then take to sell.
	limit time.Duration
}

var (
	kill     = fault{"SIGKILL of a server", (*run).killAny, resumeLimit}
	freezing = fault{"Server frozen in a transaction, past its locks' expiry", (*run).freeze, takeoverLimit}
	drawKill = fault{"SIGKILL during a draw", (*run).killMidDraw, resumeLimit}

	quickFaults = []fault{
		kill,
		{"SIGKILL just after COMMIT", (*run).killAfterCommit, resumeLimit},
		{"PostgreSQL connection cut just before COMMIT", cutAt(postgresNetwork, beforeCommit, mainTitle), resumeLimit},
		{"PostgreSQL connection cut just after COMMIT", cutAt(postgresNetwork, afterCommit, mainTitle), resumeLimit},
		{"Redis connection cut just after a lock command", cutAt(redisNetwork, afterCommand, "lock:order:"), resumeLimit},
		{"Redis connection cut just after INCRBY", cutAt(redisNetwork, afterCommand, "icr:"), resumeLimit},
		{"Every connection to a store cut", (*run).cutAll, resumeLimit},
		{"Traffic to a store delayed", (*run).delay, resumeLimit},
		{"Redis emptied", (*run).flushRedis, resumeLimit},
		{"Redis killed and restarted empty", outage{stop: killRedis, start: startRedis, survivable: true}.inject, resumeLimit},
		{"PostgreSQL stopped in immediate mode", outage{stop: abortPostgres, start: startPostgres}.inject, resumeLimit},
	}
	slowFaults = []fault{
		drawKill,
		{"Redis hanging", hanging(redisNetwork, true).inject, resumeLimit},
		{"PostgreSQL hanging", hanging(postgresNetwork, false).inject, resumeLimit},
	}
	longOutages = []fault{
		{"Redis away for 5 s", outage{stop: killRedis, start: startRedis, length: 5 * time.Second, survivable: true}.inject, resumeLimit},
		{"PostgreSQL away for 5 s", outage{stop: abortPostgres, start: startPostgres, length: 5 * time.Second}.inject, resumeLimit},
	}
)

func postgresNetwork(r *run) *network { return r.toPostgres }
func redisNetwork(r *run) *network    { return r.toRedis }

// schedule deals whole shuffled rounds, so that even the shortest run has every kind of fault.
func (r *run) schedule() (plan []fault) {
	if r.Embedded {
		return append(slices.Repeat([]fault{kill}, max(0, r.Faults-1)), drawKill)
	}
	for round := 0; len(plan) < r.Faults; round++ {
		deck := slices.Clone(quickFaults)
		switch round % slowEvery {
		case 0:
			deck = append(deck, slowFaults...)
		case slowEvery / 2:
			deck = append(deck, longOutages...)
		}
		r.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		// The freeze comes first, since it lasts while the rest of the round goes on.
		plan = append(append(plan, freezing), deck...)
	}
	return plan
}

// storm spreads the faults evenly over the requests. Each meets a sale that has recovered from the one before.
func (r *run) storm(ctx context.Context, plan []fault) error {
	if _, err := r.awaitSelling(ctx, r.shop.main); err != nil {
		return err
	}
	for i, f := range plan {
		r.fault = r.report.row(f)
		if err := f.inject(r, ctx); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		took, err := r.awaitSelling(ctx, r.shop.main)
		if err != nil {
			return fmt.Errorf("after %q: %w", f.name, err)
		}
		r.fault.Count++
		r.fault.Resume = max(r.fault.Resume, took)
		r.say("fault %d of %d, %d requests: %s; selling after %s", i+1, len(plan), r.ledger.requests.Load(), f.name, seconds(took))
		for due := int64(r.Requests * (i + 1) / len(plan)); sleep(ctx, shortestGap) && r.ledger.requests.Load() < due; {
		}
	}
	return r.thawing.Wait()
}

// awaitSelling waits until each server in the rotation has made a new order.
func (r *run) awaitSelling(ctx context.Context, voucher int64) (time.Duration, error) {
	began := time.Now()
	var group errgroup.Group
	for _, s := range r.present() {
		group.Go(func() error {
			return await(ctx, func() error {
				if a := r.probe(ctx, s, voucher); a.code != granted {
					return fmt.Errorf("%s does not sell: %s %s", s.URL(), a.code, a.message)
				}
				return nil
			})
		})
	}
	err := group.Wait()
	return time.Since(began), err
}

func (r *run) killAny(context.Context) error {
	servers := r.present()
	return servers[r.random.IntN(len(servers))].crash(func() {})
}

func (r *run) killAfterCommit(ctx context.Context) error {
	caught, err := r.toPostgres.arm(afterCommit, mainTitle).await(ctx)
	if err != nil {
		return err
	}
	return r.servers[caught.server].crash(caught.cut)
}

// freeze stops a server while it holds the main voucher's row and its buyers' locks. Later it wakes and tries to commit.
func (r *run) freeze(ctx context.Context) error {
	if err := r.thawing.Wait(); err != nil {
		return err
	}
	caught, err := r.toPostgres.arm(beforeCommit, mainTitle).await(ctx)
	if err != nil {
		return err
	}
	s := r.servers[caught.server]
	s.away.Store(true)
	r.thawing.Go(func() error {
		sleep(ctx, freezeLength)
		s.control.Lock()
		defer s.control.Unlock()
		defer s.away.Store(false)
		defer caught.deliver()
		return s.Thaw()
	})
	return s.Freeze()
}

func cutAt(store func(*run) *network, at moment, marker string) func(*run, context.Context) error {
	return func(r *run, ctx context.Context) error {
		caught, err := store(r).arm(at, marker).await(ctx)
		if err == nil {
			caught.cut()
		}
		return err
	}
}

func (r *run) eitherNetwork() *network { return []*network{r.toPostgres, r.toRedis}[r.random.IntN(2)] }

func (r *run) cutAll(context.Context) error {
	r.eitherNetwork().cutAll()
	return nil
}

func (r *run) delay(ctx context.Context) error {
	n := r.eitherNetwork()
	n.delay.Store(1 + r.random.Int64N(int64(longestDelay)))
	defer n.delay.Store(0)
	sleep(ctx, delayLength)
	return ctx.Err()
}

// flushRedis does it several times within a second, which is when a restarted counter repeats order IDs.
func (r *run) flushRedis(ctx context.Context) (err error) {
	const flushes, gap = 4, 50 * time.Millisecond
	for range flushes {
		_, flushErr := r.redis.Do("FLUSHALL")
		err = errors.Join(err, flushErr)
		sleep(ctx, gap)
	}
	return err
}
