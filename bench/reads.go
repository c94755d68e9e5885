package main

import (
	"time"

	"doorbuster/bench/load"
	"doorbuster/internal/domain"
	"doorbuster/internal/visitor"
)

var serverTime = []byte(`{"query":"{serverTime}"}`)

// reads are the sale page's operations, sent over and over as any client could send them.
var reads = []struct {
	name, title string
	vouchers    int
	turn        func(*round, sale) func(*load.Conn, int) error
	// share is the target, as a share of the rate of {serverTime}.
	share float64
}{
	{"time", "`{serverTime}`", 1, func(*round, sale) func(*load.Conn, int) error { return posting(nil, serverTime) }, 0},
	{"sale", "`Sale`, 4 vouchers", 4, readingSale, 0.6},
	{"big-sale", "`Sale`, 40 vouchers", 40, readingSale, 0.3},
	{"my-orders", "`MyOrders`", 4, readingOrders, 0.35},
	{"visit", "`Sale`, `MyOrders` and a sold-out purchase", 4, visiting, 0.15},
}

func readTrials(prefix, suffix string, on setup) (trials []trial) {
	for _, read := range reads {
		measure := func(r *round) (sample, error) {
			s, err := r.openSale(nil, read.vouchers, 0)
			if err != nil {
				return sample{}, err
			}
			result, err := load.Run(r.ctx, r.plan(read.turn(r, s)))
			if err != nil {
				return sample{}, err
			}
			if result.Count(string(domain.SoldOut)) > 0 { // A visit counts once, when it ends.
				return servedOf(result, string(domain.SoldOut), load.OK)
			}
			return servedOf(result, load.OK)
		}
		trials = append(trials, trial{name: prefix + read.name, title: read.title + suffix, setup: on, measure: measure})
	}
	return trials
}

func readTargets(prefix, suffix string) (targets []target) {
	for _, read := range reads[1:] {
		targets = append(targets, target{
			title: read.title + suffix + " / `{serverTime}`",
			of:    prefix + read.name, against: prefix + "time", figure: rate, least: read.share,
		})
	}
	return targets
}

// servedOf is sampleOf for a server that may turn some requests away. Only one outcome counts towards the rate.
func servedOf(result load.Result, counted string, others ...string) (sample, error) {
	busy, limited := string(domain.Busy), string(domain.RateLimited)
	measured, err := sampleOf(result, append(others, counted, busy, limited)...)
	if err != nil {
		return measured, err
	}
	measured.rate = perSecond(result.Count(counted), result.Ended.Sub(result.Began))
	measured.p50, measured.p99 = result.Percentile(50, counted), result.Percentile(99, counted)
	if refused := result.Count(busy) + result.Count(limited); refused > 0 {
		measured.extra["turned away"] = float64(refused)
	}
	return measured, nil
}

func perSecond(n int, took time.Duration) float64 { return float64(n) / took.Seconds() }

func posting(token, body []byte) func(*load.Conn, int) error {
	return func(c *load.Conn, _ int) error {
		_, err := c.Post(token, body)
		return err
	}
}

func saleBody(s sale) []byte { return visitor.Body("Sale", map[string]string{"id": s.campaign}) }

func ordersBody(s sale) []byte {
	return visitor.Body("MyOrders", map[string]string{"campaignId": s.campaign})
}

func readingSale(_ *round, s sale) func(*load.Conn, int) error { return posting(nil, saleBody(s)) }

func readingOrders(r *round, s sale) func(*load.Conn, int) error {
	body := ordersBody(s)
	return func(c *load.Conn, buyer int) error {
		token, _ := r.buyers.Get(buyer)
		_, err := c.Post(token, body)
		return err
	}
}

// visiting ends a visit at a read that is turned away, so that only whole ones count.
func visiting(r *round, s sale) func(*load.Conn, int) error {
	state, orders := saleBody(s), ordersBody(s)
	return func(c *load.Conn, buyer int) error {
		token, key := r.buyers.Get(buyer)
		answer, err := c.Post(nil, state)
		if answer != nil {
			answer, err = c.Post(token, orders)
		}
		if answer != nil {
			variables := map[string]string{"voucherId": s.vouchers[0], "idempotencyKey": string(key)}
			_, err = c.Post(token, visitor.Body("Purchase", variables))
		}
		return err
	}
}
