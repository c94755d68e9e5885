package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/checkout"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/stripetest"
)

const (
	// stripeFaultRate is the share of requests that the stand-in mishandles, and of events that it drops.
	stripeFaultRate = 0.1
	stripeClients   = 2
	stripePause     = 300 * time.Millisecond
)

// startStripe starts the stand-in, and gives the settings that point a server at it.
func (r *rig) startStripe(seed uint64) []string {
	r.stripe = stripetest.Start(time.Now, seed)
	r.closers = append(r.closers, r.stripe.Close)
	return []string{
		"DOORBUSTER_STRIPE_KEY=" + stripetest.Key, "DOORBUSTER_STRIPE_WEBHOOK_SECRET=" + stripetest.WebhookSecret,
		"DOORBUSTER_STRIPE_API_URL=" + r.stripe.URL, "DOORBUSTER_PUBLIC_URL=https://sale.example.com",
	}
}

func (r *run) openStripeSale(ctx context.Context) error {
	var hooks []string
	for _, s := range r.servers {
		hooks = append(hooks, s.URL()+"/hooks/stripe")
	}
	r.stripe.SendEventsTo(hooks...)
	r.stripe.SetFaultRate(stripeFaultRate)
	sale, err := r.publish(ctx, nil, voucherInput("Paid through Stripe", price, endlessStock, 2, 2))
	if err == nil {
		r.hosted = sale.vouchers[0]
	}
	return err
}

func takenByStripe(p *ent.Payment) bool { return p.Provider != nil }

// startPayers keeps buyers paying through Stripe until stop is called, which waits for those under way.
func (r *run) startPayers(ctx context.Context) (stop func()) {
	open, closeDoors := context.WithCancel(ctx)
	var clients sync.WaitGroup
	for i := range uint64(stripeClients) {
		random := rand.New(rand.NewPCG(i, r.Seed))
		clients.Go(func() {
			for sleep(open, stripePause) {
				r.visitStripe(ctx, random)
			}
		})
	}
	return func() {
		closeDoors()
		clients.Wait()
	}
}

// visitStripe is one buyer of two units, who may open two tabs, and pays on every page that is still open. They may
// pay as the hold ends or just after cancelling, or have an order cancelled by staff.
func (r *run) visitStripe(ctx context.Context, random *rand.Rand) {
	who := r.newBuyer()
	first, second := r.buy(ctx, who, r.hosted, "a").order.ID, r.buy(ctx, who, r.hosted, "b").order.ID
	var pages []string
	if random.IntN(3) == 0 {
		pages = append(pages, r.startCheckout(ctx, who, fmt.Sprint(first)))
	}
	pages = append(pages, r.startCheckout(ctx, who, fmt.Sprint(first), fmt.Sprint(second)))
	switch random.IntN(5) {
	case 0:
		sleep(ctx, time.Duration(1500+random.IntN(1000))*time.Millisecond)
	case 1:
		r.cancel(ctx, who.token, first)
	case 2:
		return
	}
	for _, page := range pages {
		if page != "" {
			r.stripe.Pay(page)
		}
	}
	if random.IntN(3) == 0 && sleep(ctx, stripePause) {
		r.cancel(ctx, r.ownerKey, second)
	}
}

// startCheckout gives "" if a hold has run out meanwhile.
func (r *run) startCheckout(ctx context.Context, who buyer, orderIDs ...string) string {
	const query = `mutation ($ids: [ID!]!) { result: startCheckout(orderIds: $ids) { url userErrors { code } } }`
	a := r.persist(ctx, request{who.token, query, variables{"ids": orderIDs}})
	r.ledger.expect("the checkout of", orderIDs, a, invalidState)
	var parsed struct {
		Data struct{ Result struct{ URL string } }
	}
	_ = json.Unmarshal(a.body, &parsed) // An answer that is not JSON has been noted above.
	return parsed.Data.Result.URL
}

// settleWithStripe waits until the shop agrees with the stand-in's books, and no session can still be paid.
func (r *run) settleWithStripe(ctx context.Context) (err error) {
	r.stripe.SetFaultRate(0)
	r.stripe.ForgetKeys() // A stored 500 would hold a refund back for a day.
	db, err := database.Open(ctx, r.database)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	broken := await(ctx, func() error {
		sleep(ctx, snapshotAge)
		undecided, err := db.Checkout.Query().Where(checkout.StateNotIn(checkout.StatePaid, checkout.StateClosed)).Count(ctx)
		if err == nil && undecided > 0 {
			err = fmt.Errorf("%d checkouts are undecided", undecided)
		}
		return errors.Join(err, r.stripe.CheckPromise(ctx, db.Client))
	})
	if broken != nil {
		r.ledger.problem("the shop disagrees with Stripe's books: %v", broken)
	}
	r.report.StripePayments = len(r.stripe.Books())
	return nil
}
