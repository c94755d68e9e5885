package faults

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	entryClients = 32
	// entrantsPerUnit sets a draw's stock.
	entrantsPerUnit = 4
	// entryWindow is how long a draw takes entries, at the least and for each entrant.
	entryWindow     = 2 * time.Second
	entryWindowEach = 500 * time.Microsecond
)

var errNoEntries = errors.New("the draw closed before anyone had entered")

type draw struct {
	voucher          int64
	commitment, seed string
}

// killMidDraw holds a draw, and kills the servers that make it.
func (r *run) killMidDraw(ctx context.Context) (err error) {
	// A loaded machine may need a longer window.
	for window := entryWindow + time.Duration(r.Entrants)*entryWindowEach; window < patience; window *= 2 {
		if err = r.holdDraw(ctx, window); !errors.Is(err, errNoEntries) {
			break
		}
	}
	return err
}

func (r *run) holdDraw(ctx context.Context, window time.Duration) error {
	drawAt := time.Now().Add(window)
	title := fmt.Sprint("Draw at ", drawAt.UnixNano())
	made, err := r.publish(ctx, variables{"allocation": "DRAW", "drawAt": drawAt}, voucherInput(title, "0", r.Entrants/entrantsPerUnit, 1, 1))
	if err != nil && time.Now().After(drawAt) {
		return errors.Join(errNoEntries, err)
	} else if err != nil {
		return err
	}
	voucher := made.vouchers[0]
	var first *trap
	if !r.Embedded {
		first = r.toPostgres.arm(beforeCommit, title)
	}

	drawing, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var entering sync.WaitGroup
	defer entering.Wait()
	entering.Go(func() {
		if r.enter(ctx, voucher, drawAt) == 0 {
			giveUp(errNoEntries)
		}
	})
	if r.Embedded {
		sleep(drawing, time.Until(drawAt))
		err = r.servers[0].crash(func() {})
	} else {
		err = r.killDrawers(drawing, first)
	}
	if err != nil {
		return err
	}

	var shown struct{ DrawSeed string }
	err = await(drawing, func() error {
		err := r.staff(ctx, `query ($id: ID!) { result: campaign(id: $id) { drawSeed } }`, variables{"id": made.id}, &shown)
		if err == nil && shown.DrawSeed == "" {
			return errors.Join(fmt.Errorf("the draw of voucher %d is not over", voucher), context.Cause(drawing))
		}
		return err
	})
	if err == nil {
		r.ledger.write(func() { r.ledger.draws = append(r.ledger.draws, draw{voucher, made.commitment, shown.DrawSeed}) })
	}
	return err
}

// killDrawers kills the server that is about to commit the first winners, and then the one that has just done so.
func (r *run) killDrawers(ctx context.Context, first *trap) error {
	caught, err := first.await(ctx)
	if err != nil {
		return err
	}
	second := r.toPostgres.arm(afterCommit, string(first.marker))
	if err := r.servers[caught.server].crash(caught.cut); err != nil {
		return err
	}
	if caught, err = second.await(ctx); err != nil {
		return err
	}
	return r.servers[caught.server].crash(caught.cut)
}

// enter sends entrants until there are enough or the draw closes, and counts those who got in.
func (r *run) enter(ctx context.Context, voucher int64, drawAt time.Time) int64 {
	var sent, entered atomic.Int64
	var clients sync.WaitGroup
	for range entryClients {
		clients.Go(func() {
			for sent.Add(1) <= int64(r.Entrants) && time.Now().Before(drawAt) && ctx.Err() == nil {
				if r.join(ctx, r.newBuyer(), voucher).code == granted {
					entered.Add(1)
				}
			}
		})
	}
	clients.Wait()
	return entered.Load()
}
