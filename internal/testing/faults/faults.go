// Package faults sells through real processes while it breaks them and their stores, and then checks the promises
// against everything that the clients were told. It starts all that it uses, on loopback.
package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// patience bounds every wait. It is far above the promised times, which are measured apart.
const patience = 2 * time.Minute

// Options describes a run.
type Options struct {
	// Seed fixes the order of the faults and the clients' choices. Timing still differs from run to run.
	Seed uint64
	// Embedded runs one server on the embedded stores, and only kills it.
	Embedded bool
	// Durable keeps PostgreSQL's fsync on.
	Durable bool
	// Faults and Requests are the least that the run covers.
	Faults, Requests int
	// Clients each wait Pause between two buyers.
	Clients int
	Pause   time.Duration
	// Contests is the most small sales to check for linearizability, and Entrants the size of each draw.
	Contests, Entrants int
	// EnforceTimes makes a broken time limit a problem. It needs an otherwise idle machine.
	EnforceTimes bool

	// redisURL replaces the run's own Redis and its proxy.
	redisURL string
}

// Short has each kind of fault once, under a light crowd.
func Short(seed uint64, embedded bool) Options {
	return Options{Seed: seed, Embedded: embedded, Faults: 5, Clients: 16, Pause: 100 * time.Millisecond, Contests: 30, Entrants: 120}
}

// Long is the full run.
func Long(seed uint64, embedded bool) Options {
	options := Options{Seed: seed, Embedded: embedded, Durable: true, EnforceTimes: true,
		Faults: 200, Requests: 1_000_000, Clients: 768, Contests: 400, Entrants: 2000}
	if embedded {
		options.Faults, options.Requests = 25, 100_000
	}
	return options
}

type run struct {
	Options
	rig
	out       io.Writer
	began     time.Time
	transport *http.Transport
	buyers    atomic.Int64
	ledger    ledger
	shop      shop
	receiver  *receiver
	// hosted is the voucher that is paid for through the stand-in for Stripe.
	hosted int64
	report Report

	// These belong to the goroutine that injects faults.
	random  *rand.Rand
	fault   *Row
	thawing errgroup.Group
}

// Run makes one run, and writes its progress to out. An error means that it could not finish; what it found is in
// the report's Problems.
func Run(ctx context.Context, options Options, out io.Writer) (Report, error) {
	r := newRun(options, out)
	defer r.close()
	_, err := r.perform(ctx, r.schedule())
	return r.report, err
}

func newRun(options Options, out io.Writer) *run {
	const idleConnections = 2048
	r := &run{Options: options, out: out, began: time.Now(), random: rand.New(rand.NewPCG(options.Seed, 0))}
	r.transport = &http.Transport{MaxIdleConnsPerHost: idleConnections, DisableCompression: true}
	r.closers = append(r.closers, r.transport.CloseIdleConnections)
	r.ledger.outcomes = map[string]int{}
	return r
}

func (r *run) say(format string, args ...any) {
	_, _ = fmt.Fprintf(r.out, "%4.0f s  %s\n", time.Since(r.began).Seconds(), fmt.Sprintf(format, args...))
}

func (r *run) perform(ctx context.Context, plan []fault) (e evidence, err error) {
	defer func() {
		r.summarise(e)
		if (err != nil || len(r.report.Problems) > 0) && ctx.Err() == nil {
			dir, keepErr := r.keepLogs()
			r.say("the servers' logs are kept in %s", dir)
			err = errors.Join(err, keepErr)
		}
	}()
	if err := r.start(r.Options); err != nil {
		return e, err
	}
	if err := r.openShop(ctx); err != nil {
		return e, err
	}
	if err := r.openStripeSale(ctx); err != nil {
		return e, err
	}
	if err := r.sellThrough(ctx, plan); err != nil {
		return e, err
	}
	r.say("selling what is left")
	if err := r.sellWhatIsLeft(ctx); err != nil {
		return e, err
	}
	r.say("settling with the stand-in for Stripe")
	if err := r.settleWithStripe(ctx); err != nil {
		return e, err
	}
	r.say("waiting for the last webhooks")
	if e, err = r.gather(ctx); err != nil {
		return e, err
	}
	r.say("checking")
	// No client reported these. They have been checked against the stand-in's books.
	e.storedPayments = slices.DeleteFunc(e.storedPayments, takenByStripe)
	r.report.Problems = e.check()
	r.verify()
	for _, s := range r.servers {
		if !s.Running() {
			r.ledger.problem("a server ended by itself: %v", s.Wait())
		}
	}
	return e, nil
}

func (r *run) sellThrough(ctx context.Context, plan []fault) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	stopCrowd := r.startCrowd(ctx)
	defer stopCrowd()
	stopPayers := r.startPayers(ctx)
	defer stopPayers()
	if err := r.storm(ctx, plan); err != nil {
		r.ledger.write(func() { r.ledger.abandoned = true })
		abandon()
		return errors.Join(err, r.thawing.Wait())
	}
	r.verify() // It must be right during a sale too.
	return nil
}

func (r *run) verify() {
	if _, err := r.command("verify"); err != nil {
		r.ledger.problem("%v", err)
	}
}
