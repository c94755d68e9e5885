package loadtest

import (
	"context"
	"fmt"
	"strings"
	"time"
)

const (
	ordersPerPage = 500
	problemsShown = 20
	// snapshotAge is longer than any server may show an old stock figure.
	snapshotAge = 300 * time.Millisecond
)

type order struct{ ID, BuyerID string }

func (r *rehearsal) check(ctx context.Context) error {
	time.Sleep(snapshotAge)
	var voucher struct{ Remaining int }
	const query = `query ($id: ID!) { result: voucher(id: $id) { remaining } }`
	if err := r.api.Persist(ctx, r.Key, query, variables{"id": r.voucherID}, &voucher); err != nil {
		return fmt.Errorf("read the stock: %w", err)
	}
	orders, err := r.readOrders(ctx)
	if err != nil {
		return fmt.Errorf("read the orders: %w", err)
	}
	if problems := compare(r.buyers, orders, r.Stock, voucher.Remaining); len(problems) > 0 {
		return fmt.Errorf("the sale does not add up (%d problems):\n  %s", len(problems),
			strings.Join(problems[:min(len(problems), problemsShown)], "\n  "))
	}
	r.say("OK: exactly %d of %d units were sold, and %d remain. Every order that a buyer was shown is stored, and nobody has two.",
		len(orders), r.Stock, voucher.Remaining)
	return nil
}

func (r *rehearsal) readOrders(ctx context.Context) ([]order, error) {
	const query = `query ($voucher: ID!, $first: Int!, $after: String) {
		result: orders(first: $first, after: $after, filter: {voucherId: $voucher}) {
			nodes { id buyerId } pageInfo { hasNextPage endCursor } } }`
	var orders []order
	vars := variables{"voucher": r.voucherID, "first": ordersPerPage}
	for {
		var page struct {
			Nodes    []order
			PageInfo struct {
				HasNextPage bool
				EndCursor   string
			}
		}
		if err := r.api.Persist(ctx, r.Key, query, vars, &page); err != nil {
			return nil, err
		}
		orders = append(orders, page.Nodes...)
		if !page.PageInfo.HasNextPage || len(page.Nodes) == 0 || len(orders) > r.Stock {
			return orders, nil
		}
		vars["after"] = page.PageInfo.EndCursor
	}
}

// compare lists the ways in which the stored orders differ from what the buyers were told and the stock allows.
func compare(buyers []buyer, orders []order, stock, remaining int) (problems []string) {
	note := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	if want := min(stock, len(buyers)); len(orders) != want {
		note("%d orders are stored, but %d buyers and %d units should make %d", len(orders), len(buyers), stock, want)
	}
	if len(orders)+remaining != stock {
		note("%d orders and %d remaining units do not make the stock of %d", len(orders), remaining, stock)
	}
	stored := map[order]bool{}
	for _, o := range orders {
		stored[o] = true
	}
	shown := map[order]bool{}
	for _, b := range buyers {
		if o := (order{ID: b.orderID, BuyerID: b.id}); o.ID != "" {
			if shown[o] = true; !stored[o] {
				note("order %s was shown to %s, but is not stored", o.ID, o.BuyerID)
			}
		}
	}
	for _, o := range orders {
		if !shown[o] {
			note("order %s is stored for %s, who was not shown it", o.ID, o.BuyerID)
		}
	}
	return problems
}
