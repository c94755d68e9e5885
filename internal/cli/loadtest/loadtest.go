// Package loadtest rehearses a sale against a running server, through the public API alone, and checks the result.
package loadtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"doorbuster/internal/platform/apiclient"
)

const (
	maxBuyers      = 1_000_000
	maxStock       = 1_000_000_000
	maxConnections = 20_000
	maxCountdown   = 10 * time.Minute

	requestTimeout   = 30 * time.Second
	progressInterval = time.Second
	// campaignLength also bounds how long a campaign stays open if the rehearsal is killed.
	campaignLength = 2 * time.Hour
	endTimeout     = 15 * time.Second
)

// Options describes a rehearsal.
type Options struct {
	// URL is the server's address, with or without /graphql.
	URL string
	// Key is an API key that may both run campaigns and issue buyer tokens: an owner's.
	Key string
	// Buyers each load the sale page and try for one unit of Stock, at most Connections of them at once.
	Buyers, Stock, Connections int
	// Countdown is how long the first Connections buyers have the page open before the sale opens.
	Countdown time.Duration
}

func (o Options) validate() error {
	switch {
	case o.Key == "":
		return errors.New("--key is empty; make one with: doorbuster key create --name loadtest --role owner")
	case strings.ContainsFunc(o.Key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("--key holds a space or another character that no API key has")
	case o.Buyers < 1 || o.Buyers > maxBuyers:
		return fmt.Errorf("--buyers must be from 1 to %d", maxBuyers)
	case o.Stock < 1 || o.Stock > maxStock:
		return fmt.Errorf("--stock must be from 1 to %d", maxStock)
	case o.Connections < 1 || o.Connections > maxConnections:
		return fmt.Errorf("--connections must be from 1 to %d", maxConnections)
	case o.Countdown < 0 || o.Countdown > maxCountdown:
		return fmt.Errorf("--countdown must be from 0 to %s", maxCountdown)
	}
	return nil
}

type variables = apiclient.Variables

type buyer struct {
	id, token string
	orderID   string // empty if told that it was sold out
	waited    time.Duration
}

type rehearsal struct {
	Options
	api                   *apiclient.Client
	out                   io.Writer
	campaignID, voucherID string
	opens                 time.Time
	buyers                []buyer
}

// Run creates a campaign with one free voucher, sends the buyers at it, compares what they were told with what
// the server has stored, and ends the campaign. It reports to out, and returns an error unless all adds up.
func Run(ctx context.Context, options Options, out io.Writer) (err error) {
	options.Key = strings.TrimSpace(options.Key)
	if err := options.validate(); err != nil {
		return err
	}
	r := &rehearsal{Options: options, out: out, buyers: make([]buyer, options.Buyers)}
	if r.api, err = apiclient.New(options.URL, options.Connections, requestTimeout); err != nil {
		return errors.New("--url must be the server's address, such as http://127.0.0.1:8080")
	}
	defer r.api.CloseIdle()

	// Tokens come first, so that a wrong address or key leaves nothing behind.
	var serverTime time.Time
	if err := r.api.Call(ctx, r.Key, `{ result: serverTime }`, nil, &serverTime); err != nil {
		return withKeyAdvice(err)
	}
	asked := time.Now()
	if err := r.signIn(ctx); err != nil {
		return fmt.Errorf("sign the buyers in: %w", withKeyAdvice(err))
	}
	if err := r.createCampaign(ctx, serverTime.Add(time.Since(asked))); err != nil {
		return fmt.Errorf("create the campaign: %w", withKeyAdvice(err))
	}
	if err := r.changeCampaign(ctx, "publishCampaign"); err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
		defer cancel()
		err = errors.Join(err, r.changeCampaign(ctx, "endCampaign"))
	}()
	if err := r.sell(ctx); err != nil {
		return fmt.Errorf("visit: %w", err)
	}
	return r.check(ctx)
}

func withKeyAdvice(err error) error {
	if r, ok := errors.AsType[apiclient.Refusal](err); ok && (r.Code == "UNAUTHENTICATED" || r.Code == "FORBIDDEN") {
		return fmt.Errorf("%w (--key must be an API key of this server with the role owner)", err)
	}
	return err
}

func (r *rehearsal) say(format string, args ...any) { _, _ = fmt.Fprintf(r.out, format+"\n", args...) }

// forEachBuyer runs action for all buyers, Connections at a time, and stops at the first error.
// It calls progress with the number done, at intervals and at the end.
func (r *rehearsal) forEachBuyer(ctx context.Context, action func(context.Context, *buyer) error, progress func(done int64)) error {
	group, ctx := errgroup.WithContext(ctx)
	var next, done atomic.Int64
	for range min(r.Connections, r.Buyers) {
		group.Go(func() error {
			for i := next.Add(1); i <= int64(r.Buyers); i = next.Add(1) {
				if err := action(ctx, &r.buyers[i-1]); err != nil {
					return err
				}
				done.Add(1)
			}
			return nil
		})
	}
	finished := make(chan error)
	go func() { finished <- group.Wait() }()
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			progress(done.Load())
		case err := <-finished:
			if err == nil {
				progress(done.Load())
			}
			return err
		}
	}
}

func (r *rehearsal) signIn(ctx context.Context) error {
	const query = `mutation ($buyer: String!, $ttl: Int!) {
		result: issueBuyerToken(buyerId: $buyer, ttlSeconds: $ttl) { token userErrors { code message } } }`
	run := strings.ToLower(rand.Text()[:8])
	for i := range r.buyers {
		r.buyers[i].id = fmt.Sprintf("loadtest-%s-%d", run, i+1)
	}
	return r.forEachBuyer(ctx, func(ctx context.Context, b *buyer) error {
		var result struct{ Token string }
		err := r.api.Persist(ctx, r.Key, query, variables{"buyer": b.id, "ttl": int(campaignLength.Seconds())}, &result)
		b.token = result.Token
		return err
	}, func(done int64) { r.say("Signed in %d of %d buyers", done, r.Buyers) })
}

func (r *rehearsal) createCampaign(ctx context.Context, now time.Time) error {
	const query = `mutation ($input: CampaignInput!) {
		result: createCampaign(input: $input) { campaign { id vouchers { id } } userErrors { code message } } }`
	name := "Load test " + now.UTC().Format("2006-01-02 15:04:05 UTC")
	startsAt := now.Add(-time.Minute) // Other servers' clocks may lag this one's.
	if r.opens = time.Now().Add(r.Countdown); r.Countdown > 0 {
		startsAt = now.Add(r.Countdown)
	}
	var result struct {
		Campaign struct {
			ID       string
			Vouchers []struct{ ID string }
		}
	}
	err := r.api.Call(ctx, r.Key, query, variables{"input": variables{
		"name":        name,
		"description": "A rehearsal made by doorbuster loadtest. Its vouchers are worth nothing.",
		"startsAt":    startsAt.Format(time.RFC3339),
		"endsAt":      now.Add(campaignLength).Format(time.RFC3339),
		"vouchers": []variables{{
			"title": "Load test voucher (no value)", "stock": r.Stock,
			"price": variables{"amount": "0", "currency": "USD"},
		}},
	}}, &result)
	if err != nil {
		return err
	}
	if len(result.Campaign.Vouchers) != 1 {
		return fmt.Errorf("it has %d vouchers instead of one", len(result.Campaign.Vouchers))
	}
	r.campaignID, r.voucherID = result.Campaign.ID, result.Campaign.Vouchers[0].ID
	r.say("Created campaign %s, %q, with %d units", r.campaignID, name, r.Stock)
	return nil
}

func (r *rehearsal) changeCampaign(ctx context.Context, mutation string) error {
	query := `mutation ($id: ID!) { result: ` + mutation + `(id: $id) { userErrors { code message } } }`
	if err := r.api.Persist(ctx, r.Key, query, variables{"id": r.campaignID}, nil); err != nil {
		return fmt.Errorf("%s %s: %w", mutation, r.campaignID, err)
	}
	return nil
}
