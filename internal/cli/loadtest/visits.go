package loadtest

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"doorbuster/internal/visitor"
)

// pressWithin is how long after the opening those who watched the countdown take to press.
const pressWithin = 2 * time.Second

// sell sends every buyer through a whole visit.
func (r *rehearsal) sell(ctx context.Context) error {
	sale := visitor.NewSale(r.campaignID, r.voucherID, r.opens)
	site := browser{site: r.api.Site(), client: r.api.HTTP()}
	withPage := r.servesPage(ctx, site, sale)
	var won, lost, retries atomic.Int64
	start := time.Now().Add(max(0, time.Until(r.opens)))
	err := r.forEachBuyer(ctx, func(ctx context.Context, b *buyer) (err error) {
		v := visitor.Visitor{Sale: sale, Browser: site, Token: b.token, OnRetry: func(string) { retries.Add(1) }}
		began := time.Now()
		if withPage {
			if err := v.Load(ctx); err != nil {
				return err
			}
		}
		if time.Now().Before(r.opens) {
			began = r.opens.Add(rand.N(pressWithin))
			if err := v.Wait(ctx, began); err != nil {
				return err
			}
		}
		b.orderID, err = v.Buy(ctx, b.id)
		if b.waited = time.Since(began); b.orderID != "" {
			won.Add(1)
		} else if err == nil {
			lost.Add(1)
		}
		return err
	}, func(done int64) {
		r.say("Answered %d of %d buyers: %d bought, %d sold out, %d retries", done, r.Buyers, won.Load(), lost.Load(), retries.Load())
	})
	if err == nil {
		r.reportWaits(time.Since(start))
	}
	return err
}

// servesPage is false where a proxy lets only /graphql through, for a shop that has a frontend of its own.
func (r *rehearsal) servesPage(ctx context.Context, site browser, sale *visitor.Sale) bool {
	for _, request := range []visitor.Request{sale.Page, sale.State} {
		response, err := site.Do(ctx, request)
		if err == nil && response.Status != http.StatusOK && response.Status < http.StatusTooManyRequests {
			r.say("The sale page is not served at this address (HTTP %d), so the buyers only buy", response.Status)
			return false
		}
	}
	return true
}

func (r *rehearsal) reportWaits(elapsed time.Duration) {
	waits := make([]time.Duration, r.Buyers)
	for i, b := range r.buyers {
		waits[i] = b.waited.Round(100 * time.Microsecond)
	}
	slices.Sort(waits)
	r.say("Took %s, %.0f visitors a second; they waited p50 %s, p99 %s, at most %s", elapsed.Round(time.Millisecond),
		float64(r.Buyers)/elapsed.Seconds(), waits[r.Buyers/2], waits[r.Buyers*99/100], waits[r.Buyers-1])
}
