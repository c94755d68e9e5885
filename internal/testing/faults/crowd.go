package faults

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"
)

const (
	// mainShare is the part of the visits that goes to the voucher in stock. As in a real sale, most buyers lose.
	mainShare = 0.02
	// queueClients at queuePause each bring buyers a little faster than the waiting list's holds run out.
	queueClients = 4
	queuePause   = 150 * time.Millisecond
)

// startCrowd keeps buyers coming until stop is called, which waits for those under way to get their final answers.
func (r *run) startCrowd(ctx context.Context) (stop func()) {
	open, closeDoors := context.WithCancel(ctx)
	var clients sync.WaitGroup
	stream := uint64(0)
	repeat := func(pause time.Duration, visit func(*rand.Rand)) {
		stream++
		random := rand.New(rand.NewPCG(r.Seed, stream))
		clients.Go(func() {
			for open.Err() == nil && (pause == 0 || sleep(open, pause)) {
				visit(random)
			}
		})
	}
	for range r.Clients {
		repeat(r.Pause, func(random *rand.Rand) {
			// A slow crowd has no use for so many losers.
			if share := random.Float64(); share < mainShare || r.Pause > 0 && share < 0.5 {
				r.visitMain(ctx, random)
			} else {
				r.visitScarce(ctx, random)
			}
		})
	}
	for range queueClients {
		repeat(queuePause, func(*rand.Rand) { r.visitQueued(ctx) })
	}
	for range seriesClients {
		repeat(seriesPause, func(random *rand.Rand) { r.visitSeries(ctx, random) })
	}
	clients.Go(func() { r.holdContests(ctx, open) })
	clients.Go(func() { r.runWaves(ctx, open) })
	return func() {
		closeDoors()
		clients.Wait()
	}
}

// visitMain is one buyer of the voucher in stock, who may also press twice or try to pass the limit.
func (r *run) visitMain(ctx context.Context, random *rand.Rand) {
	who := r.newBuyer()
	keys := []string{"a"}
	switch random.IntN(20) {
	case 0:
		keys = []string{"a", "a"}
	case 1:
		keys = []string{"a", "b", "c"}
	}
	var refusals []string
	if len(keys) > mainLimit {
		refusals = []string{limitReached}
	}
	answers := make([]answer, len(keys))
	var presses sync.WaitGroup
	for i, key := range keys {
		presses.Go(func() { answers[i] = r.buy(ctx, who, r.shop.main, key, refusals...) })
	}
	if presses.Wait(); answers[0].code != granted {
		return
	}
	switch id := answers[0].order.ID; random.IntN(10) {
	case 0, 1, 2, 3:
		r.pay(ctx, id)
	case 4, 5:
		r.cancel(ctx, who.token, id)
	case 6:
		r.pay(ctx, id)
		r.cancel(ctx, r.ownerKey, id)
	}
}

// visitScarce is one buyer of the voucher that is nearly always sold out. Each unit that is won comes back.
func (r *run) visitScarce(ctx context.Context, random *rand.Rand) {
	who := r.newBuyer()
	a := r.buy(ctx, who, r.shop.scarce, "a", soldOut)
	if a.code != granted {
		return
	}
	// As if the answer had been lost: the voucher is sold out by now, but this buyer must not be told so.
	r.buy(ctx, who, r.shop.scarce, "a")
	switch random.IntN(4) {
	case 0:
		r.cancel(ctx, who.token, a.order.ID)
	case 1:
		sleep(ctx, time.Duration(900+random.IntN(400))*time.Millisecond) // The payment races the hold's end.
		r.pay(ctx, a.order.ID)
		r.cancel(ctx, r.ownerKey, a.order.ID)
	}
}

// visitQueued is one buyer who walks up, and otherwise joins the waiting list. Nobody pays, so the list moves.
func (r *run) visitQueued(ctx context.Context) {
	who := r.newBuyer()
	if r.buy(ctx, who, r.shop.queued, "a", soldOut).code == soldOut {
		r.join(ctx, who, r.shop.queued)
	}
}
