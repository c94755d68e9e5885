package faults

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const probeInterval = 200 * time.Millisecond

// outage takes a store away from every server, for at least its length and until every probe has been answered.
type outage struct {
	stop, start func(*run) error
	length      time.Duration
	// survivable says that every server must sell while the store is away.
	survivable bool
}

func killRedis(r *run) error     { return r.redis.Kill() }
func startRedis(r *run) error    { return r.redis.Start() }
func abortPostgres(r *run) error { return r.postgres.StopImmediate() }
func startPostgres(r *run) error { return r.postgres.Start() }

// hanging keeps connections open and lets new ones in, but delivers nothing until it ends.
func hanging(store func(*run) *network, survivable bool) outage {
	return outage{
		stop:       func(r *run) error { store(r).hang(); return nil },
		start:      func(r *run) error { store(r).resume(); return nil },
		length:     time.Second,
		survivable: survivable,
	}
}

func (o outage) inject(r *run, ctx context.Context) error {
	ctx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	w, err := r.watch(ctx)
	if err != nil {
		return err
	}
	if err := o.stop(r); err != nil {
		return err
	}
	if !o.survivable {
		r.probeDuringOutage(ctx, o.length)
	} else if err := r.sellDuringOutage(ctx, o.length); err != nil {
		return errors.Join(err, o.start(r))
	}
	if err := o.start(r); err != nil {
		return err
	}
	back := time.Now()
	took, err := r.awaitSelling(ctx, r.shop.main)
	if err != nil {
		return err
	}
	r.fault.Resume = max(r.fault.Resume, took)
	err = w.awaitSale(ctx)
	r.fault.Live = max(r.fault.Live, time.Since(back))
	return err
}

// sellDuringOutage waits until every server sells without the store, and leaves it away for the outage's length.
func (r *run) sellDuringOutage(ctx context.Context, length time.Duration) error {
	took, err := r.awaitSelling(ctx, r.shop.main)
	if err != nil {
		return fmt.Errorf("while the store is away: %w", err)
	}
	r.ledger.write(func() { r.fault.Outage = max(r.fault.Outage, took) })
	sleep(ctx, length-took)
	return nil
}

func (r *run) probeDuringOutage(ctx context.Context, length time.Duration) {
	var probes sync.WaitGroup
	for end := time.Now().Add(length); ; {
		for _, s := range r.present() {
			probes.Go(func() {
				a := r.probe(ctx, s, r.shop.main)
				if a.code != unavailable {
					r.ledger.problem("%s: a purchase was answered %s, not UNAVAILABLE %s", r.fault.Name, a.code, a.message)
				}
				r.ledger.write(func() { r.fault.Outage = max(r.fault.Outage, a.received.Sub(a.sent)) })
			})
		}
		if time.Now().After(end) || !sleep(ctx, probeInterval) {
			break
		}
	}
	probes.Wait()
}

// watcher is a live subscription to the watched voucher. It never reconnects.
type watcher struct {
	run *run
	// seller is another server than the one that the subscription is on, if there is one.
	seller    *server
	remaining atomic.Int64
	ended     atomic.Pointer[error]
}

func (r *run) watch(ctx context.Context) (w *watcher, err error) {
	const query = `subscription ($id: ID!) { result: voucherChanged(id: $id) { remaining } }`
	err = await(ctx, func() error {
		servers := r.present()
		response, err := r.open(ctx, servers[0], request{r.ownerKey, query, variables{"id": fmt.Sprint(r.shop.watched)}}, "text/event-stream")
		if err != nil {
			return err
		}
		opened := &watcher{run: r, seller: servers[len(servers)-1]}
		opened.remaining.Store(math.MaxInt64)
		go func() {
			defer func() { _ = response.Body.Close() }()
			opened.ended.Store(new(opened.read(bufio.NewScanner(response.Body))))
		}()
		w = opened
		return w.awaitRemaining(ctx, endlessStock)
	})
	return w, err
}

func (w *watcher) read(lines *bufio.Scanner) error {
	var last string
	for lines.Scan() {
		var update struct {
			Data struct{ Result *struct{ Remaining int64 } }
		}
		if data, ok := strings.CutPrefix(lines.Text(), "data:"); ok {
			if last = data; json.Unmarshal([]byte(data), &update) == nil && update.Data.Result != nil {
				w.remaining.Store(update.Data.Result.Remaining)
			}
		}
	}
	return errors.Join(fmt.Errorf("the subscription ended after %s", last), lines.Err())
}

func (w *watcher) awaitRemaining(ctx context.Context, most int64) error {
	err := await(ctx, func() error {
		if seen := w.remaining.Load(); seen > most && w.ended.Load() == nil {
			return fmt.Errorf("the subscription shows %d units, not %d", seen, most)
		}
		return nil
	})
	if ended := w.ended.Load(); ended != nil {
		return *ended
	}
	return err
}

// awaitSale makes an order, and waits for the subscription to show it.
func (w *watcher) awaitSale(ctx context.Context) error {
	before := w.remaining.Load()
	return errors.Join(await(ctx, func() error {
		if a := w.run.probe(ctx, w.seller, w.run.shop.watched); a.code != granted {
			return fmt.Errorf("the watched voucher does not sell: %s", a.code)
		}
		return nil
	}), w.awaitRemaining(ctx, before-1))
}
