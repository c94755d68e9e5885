package main

import (
	"fmt"
	"time"

	"doorbuster/bench/designs"
	"doorbuster/bench/load"
	"doorbuster/internal/domain"
)

// trial is one thing to measure.
type trial struct {
	name, title string
	setup
	measure func(*round) (sample, error)
	// once is for what takes too long to repeat.
	once bool
}

// sample is one round's figures. Rate is what the trial's title counts, each second.
type sample struct {
	rate     float64
	p50, p99 time.Duration
	memory   int64
	extra    map[string]float64
}

var trials = []trial{
	{name: "textbook", title: "Textbook path", setup: setup{design: designs.Textbook}, measure: buy(1, connections)},
	{name: "doorbuster", title: "Doorbuster, one voucher", measure: buy(1, connections)},
	{name: "ceiling", title: "Ceiling (answers)", setup: setup{design: designs.Ceiling}, measure: ceiling},
	{name: "sold-out", title: "Sold out (refusals)", measure: soldOut},
	{name: "rival", title: "Redis Lua rival (stored)", setup: setup{design: designs.Rival}, measure: rival},
	{name: "vouchers", title: "100 vouchers at once", measure: buy(100, connections)},
	{name: "servers", title: "Two servers, one voucher", setup: setup{second: true}, measure: buy(1, connections)},
	{name: "filled", title: "1,000,000 orders stored", setup: setup{filled: true}, measure: buy(1, connections)},
	{name: "watchers", title: "1,000 live watchers", measure: watched},
	{name: "readers", title: "100 connections reading the schema", measure: besideReaders},
	{name: "webhook", title: "With a webhook receiver", measure: heard},
	{name: "paid", title: "Bought and paid", measure: paid},
	{name: "entries", title: "Entering a draw (entries)", measure: entries},
	{name: "embedded", title: "Embedded stores", setup: setup{embedded: true}, measure: buy(1, connections)},
	{name: "lone", title: "One buyer at a time", measure: buy(1, 1)},
	{name: "lone-textbook", title: "One at a time, textbook", setup: setup{design: designs.Textbook}, measure: buy(1, 1)},
	{name: "far", title: "Stores 2 ms away", setup: setup{delayed: true}, measure: buy(1, connections)},
	{name: "far-textbook", title: "2 ms away, textbook", setup: setup{design: designs.Textbook, delayed: true}, measure: buy(1, connections)},
	{name: "opening", title: "1,000 units, 100,000 buyers (answers)", measure: opening},
	{name: "overload", title: "10,000 connections", measure: overload},
	{name: "expiry", title: "100,000 holds expiring (holds)", measure: expiry},
	{name: "draw", title: "Draw among 100,000 (entries)", measure: draw(100_000), once: true},
	{name: "big-draw", title: "Draw among 1,000,000 (entries)", measure: draw(1_000_000), once: true},
}

// sampleOf counts the answers with some outcomes, and fails if any other came.
func sampleOf(result load.Result, outcomes ...string) (sample, error) {
	total, counted := 0, 0
	others := map[string]int{}
	for outcome, latencies := range result.Latencies {
		total, others[outcome] = total+len(latencies), len(latencies)
	}
	for _, outcome := range outcomes {
		counted += result.Count(outcome)
	}
	if counted != total || total == 0 {
		return sample{}, fmt.Errorf("expected only %v, but got %v", outcomes, others)
	}
	return sample{
		rate: float64(counted) / result.Ended.Sub(result.Began).Seconds(),
		p50:  result.Percentile(50, outcomes...), p99: result.Percentile(99, outcomes...), extra: map[string]float64{},
	}, nil
}

// sell runs a plan in which every purchase must succeed, and be found in the database afterwards.
func (r *round) sell(s sale, plan load.Plan) (sample, error) {
	result, err := load.Run(r.ctx, plan)
	if err != nil {
		return sample{}, err
	}
	measured, err := sampleOf(result, load.OK)
	if err != nil {
		return sample{}, err
	}
	return measured, r.expectOrders(s, domain.Pending, result.Count(load.OK))
}

func buy(vouchers, connections int) func(*round) (sample, error) {
	return func(r *round) (sample, error) {
		s, err := r.openSale(nil, vouchers, plenty)
		if err != nil {
			return sample{}, err
		}
		plan := r.plan(r.buying(s))
		plan.Connections = connections
		return r.sell(s, plan)
	}
}

// run opens a sale of one voucher, and puts the usual load on it.
func (r *round) run(terms object, stock int, turn func(sale) func(*load.Conn, int) error, outcome string) (sale, load.Result, sample, error) {
	s, err := r.openSale(terms, 1, stock)
	if err != nil {
		return s, load.Result{}, sample{}, err
	}
	result, err := load.Run(r.ctx, r.plan(turn(s)))
	if err != nil {
		return s, result, sample{}, err
	}
	measured, err := sampleOf(result, outcome)
	return s, result, measured, err
}

func ceiling(r *round) (sample, error) {
	_, _, measured, err := r.run(nil, plenty, r.buying, load.OK)
	return measured, err
}

func soldOut(r *round) (sample, error) {
	_, _, measured, err := r.run(nil, 0, r.buying, string(domain.SoldOut))
	return measured, err
}

func rival(r *round) (sample, error) {
	s, result, measured, err := r.run(nil, plenty, r.buying, load.OK)
	if err != nil {
		return measured, err
	}
	orders := result.Count(load.OK)
	stored, err := r.await(s, func(c counts) bool { return c.orders == orders })
	if err != nil {
		return measured, err
	}
	measured.extra["acknowledged/s"], measured.rate = measured.rate, float64(orders)/stored.Sub(result.Began).Seconds()
	return measured, r.expectOrders(s, domain.Pending, orders)
}

func paid(r *round) (sample, error) {
	s, result, measured, err := r.run(nil, plenty, r.buyingAndPaying, load.OK)
	if measured.rate /= 2; err != nil {
		return measured, err
	}
	return measured, r.expectOrders(s, domain.Confirmed, result.Count(load.OK)/2)
}

func drawTerms() object { return object{"allocation": "DRAW", "drawAt": time.Now().Add(time.Hour)} }

func entries(r *round) (sample, error) {
	_, result, measured, err := r.run(drawTerms(), plenty, r.entering, load.OK)
	if err != nil {
		return measured, err
	}
	found, err := r.db.Entry.Query().Count(r.ctx)
	if err == nil && found != result.Count(load.OK) {
		err = fmt.Errorf("the database has %d entries, where there should be %d", found, result.Count(load.OK))
	}
	return measured, err
}
