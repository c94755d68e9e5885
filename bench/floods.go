package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql/introspection"

	"doorbuster/bench/load"
	"doorbuster/internal/domain"
	"doorbuster/internal/visitor"
)

const msToLoad = "ms for a new visitor's page"

// flood is one kind of request, which 256 anonymous connections repeat without heeding any hint.
type flood struct {
	name, title string
	// requests gives the source of one connection's requests.
	requests func(sale) func() visitor.Request
}

var saleFlood = flood{"beside-sale", "`Sale`", func(s sale) func() visitor.Request { return always(post(saleBody(s))) }}

var floods = []flood{
	saleFlood,
	{"beside-public", "the cacheable `Sale`", func(s sale) func() visitor.Request { return always(s.page(time.Time{}).State) }},
	{"beside-html", "the page's HTML", func(s sale) func() visitor.Request { return always(s.page(time.Time{}).Page) }},
	{"beside-time", "`{serverTime}`", fixed(post(serverTime))},
	{"readers", "the whole schema", fixed(postQuery(introspection.Query))},
	{"beside-new", "queries never seen before", func(s sale) func() visitor.Request {
		return func() visitor.Request {
			return postQuery(fmt.Sprintf(`{ a%d: campaign(id: %s) { name vouchers { title remaining } } }`, rand.Uint64(), s.campaign))
		}
	}},
	{"beside-invalid", "invalid queries", fixed(postQuery(`{ campaigns { nodes { nmae vouchers { titel } } } }`))},
	{"beside-malformed", "malformed JSON", fixed(post([]byte(`{"query":`)))},
	{"beside-token", "a wrong token", fixed(visitor.Request{Target: "/graphql", Token: "not.a.token", Body: serverTime})},
}

var embeddedFlood = trial{
	name: "embedded-beside-sale", title: "Beside `Sale`, embedded", setup: setup{embedded: true}, measure: saleFlood.measure,
}

func post(body []byte) visitor.Request { return visitor.Request{Target: "/graphql", Body: body} }

func postQuery(query string) visitor.Request {
	body, _ := json.Marshal(object{"query": query}) // A string cannot fail.
	return post(body)
}

func always(request visitor.Request) func() visitor.Request {
	return func() visitor.Request { return request }
}

func fixed(request visitor.Request) func(sale) func() visitor.Request {
	return func(sale) func() visitor.Request { return always(request) }
}

func floodTrials() (trials []trial) {
	for _, f := range floods {
		trials = append(trials, trial{name: f.name, title: "Beside " + f.title, measure: f.measure})
	}
	return trials
}

func floodTargets() (targets []target) {
	for _, t := range floodTrials() {
		targets = append(targets, target{title: t.title + " / alone", of: t.name, against: oneVoucher.name, figure: rate, least: 0.5})
	}
	return append(targets, target{
		title: embeddedFlood.title + " / alone", of: embeddedFlood.name, against: embedded.name, figure: rate, least: 0.5,
	})
}

// measure sells one of four vouchers beside the flood. Halfway through, a new visitor loads the page.
func (f flood) measure(r *round) (sample, error) {
	s, err := r.openSale(nil, 4, plenty)
	if err != nil {
		return sample{}, err
	}
	s.vouchers = s.vouchers[:1]
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	var running sync.WaitGroup
	var answers atomic.Int64
	for range connections {
		running.Go(func() {
			browser, next := &load.Browser{Addrs: r.addrs()}, f.requests(s)
			defer browser.Close()
			for ctx.Err() == nil {
				if _, err := browser.Do(ctx, next()); err == nil {
					answers.Add(1)
				}
			}
		})
	}
	var loading time.Duration
	var loadErr error
	running.Go(func() {
		time.Sleep(r.Duration / 2)
		loading, loadErr = r.timeNewVisitor(s)
	})
	result, err := load.Run(r.ctx, r.plan(r.buying(s)))
	flooded := answers.Load()
	stop()
	running.Wait()
	if err = errors.Join(err, loadErr); err != nil {
		return sample{}, err
	}
	measured, err := servedOf(result, load.OK)
	if err != nil {
		return measured, err
	}
	measured.extra["answers/s to the flood"] = perSecond(int(flooded), result.Ended.Sub(result.Began))
	measured.extra[msToLoad] = milliseconds(loading)
	return measured, r.expectOrders(s, domain.Pending, result.Count(load.OK))
}

func (r *round) timeNewVisitor(s sale) (time.Duration, error) {
	browser := &load.Browser{Addrs: r.addrs()}
	defer browser.Close()
	token, _ := r.buyers.Get(0)
	v := visitor.Visitor{Sale: s.page(time.Time{}), Browser: browser, Token: string(token), OnRetry: func(string) {}}
	began := time.Now()
	err := v.Load(r.ctx)
	return time.Since(began), err
}
