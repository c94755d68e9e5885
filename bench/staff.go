package main

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"doorbuster/bench/load"
	"doorbuster/internal/visitor"
)

const (
	staffInterval = 200 * time.Millisecond
	// tillCodes last for 20 seconds. After that a till repeats its redemptions, with their keys.
	tillCodes = 100

	// liveFigures is what the admin site's live view selects.
	liveFigures = `{ stock remaining counts { orders pending confirmed redeemed cancelled expired entered waiting }
		revenue { amount currency } refusals { code count } stepSeconds points { at orders } peakPerSecond secondsToSellOut
		latestOrders { id buyerId title status createdAt } }`
)

var staffTasks = [...]string{"ms to pause", "ms for the live view", "ms at a till"}

func slowestForStaff(s sample) (slowest float64) {
	for _, task := range staffTasks {
		slowest = max(slowest, s.extra[task])
	}
	return slowest
}

// staff work beside a crowd, and note their slowest answers. They pause a campaign of their own, since to pause the
// crowd's would take the load away.
type staff struct {
	*round
	toPause sale
	codes   []string
	slowest [len(staffTasks)]time.Duration
}

func (r *round) newStaff() (*staff, error) {
	toPause, err := r.openSale(nil, 4, plenty)
	if err != nil {
		return nil, err
	}
	free := object{"title": "Tea", "price": object{"amount": "0", "currency": "USD"}, "stock": tillCodes}
	earlier, err := r.openSale(object{"vouchers": []object{free}}, 1, tillCodes)
	if err != nil {
		return nil, err
	}
	plan := r.plan(r.buying(earlier))
	plan.Connections, plan.Buyers, plan.Duration = 16, [2]int{0, tillCodes}, 0
	if _, err := load.Run(r.ctx, plan); err != nil {
		return nil, err
	}
	var sold struct{ Nodes []struct{ Code string } }
	err = r.staff(`query($id: ID!, $first: Int!) { r: orders(first: $first, filter: {campaignId: $id}) { nodes { code } } }`,
		object{"id": earlier.campaign, "first": tillCodes}, &sold)
	s := &staff{round: r, toPause: toPause}
	for _, order := range sold.Nodes {
		s.codes = append(s.codes, order.Code)
	}
	return s, err
}

// work does each task five times a second, until ctx ends.
func (s *staff) work(ctx context.Context, watched sale) error {
	var tasks errgroup.Group
	for task, query := range [len(staffTasks)]func(turn int) string{
		func(turn int) string {
			action := [...]string{"pauseCampaign", "resumeCampaign"}[turn%2]
			return fmt.Sprintf(`mutation { %s(id: %s) { userErrors { code } } }`, action, s.toPause.campaign)
		},
		func(int) string { return `{ campaignStats(id: ` + watched.campaign + `) ` + liveFigures + ` }` },
		func(turn int) string {
			code := s.codes[turn%len(s.codes)]
			return fmt.Sprintf(`mutation { redeemCode(code: %q, idempotencyKey: %q) { userErrors { code } } }`, code, code)
		},
	} {
		tasks.Go(func() error {
			browser := &load.Browser{Addrs: s.addrs(), Server: task}
			defer browser.Close()
			for turn := 0; ctx.Err() == nil; turn++ {
				request := postQuery(query(turn))
				request.Token = s.key
				began := time.Now()
				if err := ask(s.ctx, browser, request); err != nil {
					return fmt.Errorf("%s: %w", request.Body, err)
				}
				s.slowest[task] = max(s.slowest[task], time.Since(began))
				time.Sleep(staffInterval)
			}
			return nil
		})
	}
	return tasks.Wait()
}

// ask tries again when no answer comes, as happens to a connection that a stopping server had yet to accept.
func ask(ctx context.Context, browser *load.Browser, request visitor.Request) error {
	response, err := browser.Do(ctx, request)
	if err != nil {
		if response, err = browser.Do(ctx, request); err != nil {
			return err
		}
	}
	if refused := response.Refusal(); refused != nil {
		return refused
	}
	return nil
}

func (s *staff) report(figures map[string]float64) {
	for task, name := range staffTasks {
		figures[name] = milliseconds(s.slowest[task])
	}
}
