// Package designs holds the other ways to answer purchaseVoucher that Doorbuster is measured against. Each takes the
// place of the one resolver in a real server, so HTTP, GraphQL, tokens and runtime settings are the same for all.
package designs

import (
	"context"
	"fmt"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
)

// The designs' names.
const (
	Doorbuster = "doorbuster"
	Textbook   = "textbook"
	Ceiling    = "ceiling"
	Rival      = "rival"
)

var (
	errSoldOut = domain.NewError(domain.SoldOut, "sales.soldOut")
	errLimit   = domain.NewError(domain.LimitReached, "sales.limitReached", "Limit", 1)
	errClosed  = domain.NewError(domain.Ended, "sales.ended")
)

// Install puts a design in a server. Its background work ends with ctx.
func Install(ctx context.Context, server *app.App, name string) error {
	switch name {
	case Doorbuster:
	case Textbook:
		server.Resolver.Purchase = newTextbook(server).purchase
	case Ceiling:
		order := &ent.Order{ID: 1 << 56, Status: domain.Pending}
		server.Resolver.Purchase = func(context.Context, domain.Caller, int64, string) (*ent.Order, error) { return order, nil }
	case Rival:
		r, err := newRival(ctx, server)
		if err != nil {
			return err
		}
		server.Resolver.Purchase = r.purchase
		go r.consume(ctx)
	default:
		return fmt.Errorf("there is no design named %q", name)
	}
	return nil
}

func heldUntil(v *ent.Voucher, now time.Time) time.Time {
	return now.Add(time.Duration(v.HoldSeconds) * time.Second)
}
