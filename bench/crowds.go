package main

import (
	"context"
	"errors"
	"syscall"
	"time"

	"doorbuster/bench/load"
	"doorbuster/internal/domain"
)

const msToFirstOrder = "ms to the first order"

// overload presses for two rounds' time, and then pauses the campaign under the same load.
func overload(r *round) (sample, error) {
	s, err := r.openSale(nil, 1, plenty)
	if err != nil {
		return sample{}, err
	}
	plan := r.plan(r.buying(s))
	plan.Connections, plan.Duration = r.scaled(10_000), 0
	var pausing time.Duration
	result, err := r.during(plan, func() error {
		if _, err := r.await(s, func(c counts) bool { return c.orders > 0 }); err != nil {
			return err
		}
		time.Sleep(2 * r.Duration)
		began := time.Now()
		defer func() { pausing = time.Since(began) }()
		return r.change("pauseCampaign", s)
	})
	if err != nil {
		return sample{}, err
	}
	busy, unavailable := string(domain.Busy), string(domain.Unavailable)
	measured, err := sampleOf(result, load.OK, busy, unavailable, string(domain.Paused))
	if err != nil {
		return measured, err
	}
	measured.rate = float64(result.Count(load.OK)) / result.LastOK.Sub(result.Began).Seconds()
	measured.extra = map[string]float64{
		"ms to pause": milliseconds(pausing), "BUSY": float64(result.Count(busy)), "ms p99 of BUSY": milliseconds(result.Percentile(99, busy)),
		"UNAVAILABLE": float64(result.Count(unavailable)),
	}
	return measured, r.expectOrders(s, domain.Pending, result.Count(load.OK))
}

// during keeps a load up for as long as work takes.
func (r *round) during(plan load.Plan, work func() error) (load.Result, error) {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		done <- work()
		cancel()
	}()
	result, err := load.Run(ctx, plan)
	return result, errors.Join(err, <-done)
}

// leap moves the server's clock on while a sale is under load, and times the background work that falls due.
func (r *round) leap(plan load.Plan, s sale, done func(counts) bool) (took time.Duration, beside sample, err error) {
	if err := r.servers[0].Signal(syscall.SIGHUP); err != nil {
		return 0, beside, err
	}
	began := time.Now()
	plan.Duration = 0
	result, err := r.during(plan, func() error {
		ended, err := r.await(s, done)
		took = ended.Sub(began)
		return err
	})
	if err != nil {
		return 0, beside, err
	}
	beside, err = sampleOf(result, load.OK)
	return took, beside, err
}

func expiry(r *round) (sample, error) {
	holds := r.scaled(100_000)
	s, err := r.openSale(nil, 1, plenty)
	if err != nil {
		return sample{}, err
	}
	plan := r.plan(r.buying(s))
	plan.Buyers[1], plan.Duration = warmBuyers+holds, 0
	sold, err := r.sell(s, plan)
	if err != nil {
		return sold, err
	}
	plan.Buyers = [2]int{warmBuyers + holds, r.buyers.Len()}
	took, measured, err := r.leap(plan, s, func(c counts) bool { return c.expired >= holds })
	if err != nil {
		return measured, err
	}
	measured.extra = map[string]float64{"sold/s before": sold.rate, "sold/s meanwhile": measured.rate}
	measured.rate = float64(holds) / took.Seconds()
	return measured, nil
}

// withoutRedis kills Redis, waits for the first order, and then sells as usual.
func withoutRedis(r *round) (measured sample, err error) {
	s, err := r.openSale(nil, 1, plenty)
	if err != nil {
		return measured, err
	}
	if err := r.redis.Kill(); err != nil {
		return measured, err
	}
	defer func() { err = errors.Join(err, r.redis.Start()) }()
	killed := time.Now()
	var gap time.Duration
	plan := r.plan(r.buying(s))
	plan.Duration = 0
	_, err = r.during(plan, func() error {
		resumed, err := r.await(s, func(c counts) bool { return c.orders > 0 })
		gap = resumed.Sub(killed)
		return err
	})
	if err != nil {
		return measured, err
	}
	if measured, err = buy(1, connections)(r); err == nil {
		measured.extra[msToFirstOrder] = milliseconds(gap)
	}
	return measured, err
}

func draw(entrants int) func(*round) (sample, error) {
	return func(r *round) (sample, error) {
		entrants, units := r.scaled(entrants), r.scaled(10_000)
		s, err := r.openSale(drawTerms(), 1, units)
		if err != nil {
			return sample{}, err
		}
		plan := r.plan(r.entering(s))
		plan.Buyers[1], plan.Duration = warmBuyers+entrants, 0
		if result, err := load.Run(r.ctx, plan); err != nil {
			return sample{}, err
		} else if _, err := sampleOf(result, load.OK); err != nil {
			return sample{}, err
		}
		other, err := r.openSale(nil, 1, plenty)
		if err != nil {
			return sample{}, err
		}
		plan = r.plan(r.buying(other))
		plan.Connections = 32
		took, measured, err := r.leap(plan, s, func(c counts) bool { return c.drawn })
		if err != nil {
			return measured, err
		}
		measured.extra = map[string]float64{"ms to draw": milliseconds(took), "sold/s meanwhile": measured.rate}
		measured.rate = float64(entrants) / took.Seconds()
		return measured, r.expectOrders(s, domain.Pending, units)
	}
}
