package overload

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests run on synctest's clock, so their times are exact and cost nothing.

// inRush runs a test while 100 buyers make 10,000 purchases a second. Loop starts clients that repeat a request.
func inRush(t *testing.T, test func(t *testing.T, g *Gate, loop func(clients int, request func(context.Context)))) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // Part of each share goes by the number of cores.
	synctest.Test(t, func(t *testing.T) {
		g := New()
		ctx, stop := context.WithCancel(t.Context())
		var all sync.WaitGroup
		loop := func(clients int, request func(context.Context)) {
			for range clients {
				all.Go(func() {
					for ctx.Err() == nil {
						request(ctx)
					}
				})
			}
			synctest.Wait()
		}
		loop(100, func(ctx context.Context) {
			if assert.True(t, g.Enter(ctx, Purchase)) {
				time.Sleep(10 * time.Millisecond)
				g.Leave(Purchase)
			}
		})
		require.True(t, g.InRush())
		test(t, g, loop)
		stop()
		all.Wait()
		time.Sleep(2 * rushLinger)
		assert.False(t, g.InRush())
		assert.Equal(t, 2*time.Second, g.PollAfter())
	})
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func TestOutsideARushNobodyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := New()
		require.True(t, g.Enter(t.Context(), Purchase))
		assert.Zero(t, timed(func() { g.Charge(t.Context(), Invalid, 1e9) }))
	})
}

func TestInARushEachClassGetsLessThanTheOneAbove(t *testing.T) {
	inRush(t, func(t *testing.T, g *Gate, loop func(int, func(context.Context))) {
		var served [classCount]atomic.Int64
		for _, class := range []Class{BuyerRead, Anonymous, Invalid} {
			loop(256, func(ctx context.Context) {
				g.Charge(ctx, class, 1)
				served[class].Add(1)
			})
		}
		time.Sleep(time.Second)
		assert.InDelta(t, 12_000, served[Anonymous].Load(), 2000, "about one for each purchase")
		assert.Greater(t, served[BuyerRead].Load(), 2*served[Anonymous].Load())
		assert.Less(t, served[Invalid].Load(), served[Anonymous].Load()/3)
		assert.Zero(t, timed(func() { g.Charge(t.Context(), Staff, 1e9) }))
		assert.Equal(t, 10*time.Second, g.PollAfter())
	})
}

func TestACheapRequestDoesNotWaitBehindCostlyOnes(t *testing.T) {
	inRush(t, func(t *testing.T, g *Gate, loop func(int, func(context.Context))) {
		var costly atomic.Int64
		loop(256, func(ctx context.Context) {
			g.Charge(ctx, Anonymous, 400)
			costly.Add(1)
		})
		assert.Less(t, timed(func() { assert.True(t, g.Enter(t.Context(), Anonymous)) }), 50*time.Millisecond)
		assert.EqualValues(t, 1, costly.Load(), "only what the class had saved up")
	})
}

func TestTheExcessIsRefusedAndATightLoopGainsNothing(t *testing.T) {
	inRush(t, func(t *testing.T, g *Gate, loop func(int, func(context.Context))) {
		loop(maxWaiting, func(ctx context.Context) { g.Charge(ctx, Anonymous, 1000) })
		assert.Equal(t, refusalDelay, timed(func() { assert.False(t, g.Enter(t.Context(), Anonymous)) }))
		assert.True(t, g.Enter(t.Context(), BuyerRead))
	})
}

func TestPurchasesPastTheLimitWaitAndAreThenRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := New()
		for range rules[Purchase].atOnce {
			require.True(t, g.Enter(t.Context(), Purchase))
		}
		assert.Equal(t, MaxWait, timed(func() { assert.False(t, g.Enter(t.Context(), Purchase)) }))
		assert.True(t, g.Enter(t.Context(), Staff))
		assert.True(t, g.Enter(t.Context(), Anonymous), "reads go on while purchases are stuck")
		time.AfterFunc(time.Second, func() { g.Leave(Purchase) })
		assert.True(t, g.Enter(t.Context(), Purchase))
		for range rules[Purchase].atOnce {
			g.Leave(Purchase)
		}
		time.Sleep(2 * rushLinger)
	})
}
