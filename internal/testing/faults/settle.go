package faults

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// lastUnits is the most that is left on sale for the closing sale.
	lastUnits = 50
	// lateBuyers come to the closing sale beyond its stock.
	lateBuyers = 5
)

// sellWhatIsLeft lets every hold run out and every queue be served. Then each voucher must sell exactly its remainder.
func (r *run) sellWhatIsLeft(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.awaitCarryOver(ctx) })
	for _, voucher := range []int64{r.shop.main, r.shop.scarce, r.shop.queued} {
		group.Go(func() error {
			left, err := r.drain(ctx, voucher)
			if err != nil {
				return err
			}
			var sold atomic.Int64
			var buyers sync.WaitGroup
			for range left + lateBuyers {
				buyers.Go(func() {
					if r.buy(ctx, r.newBuyer(), voucher, "closing", soldOut).code == granted {
						sold.Add(1)
					}
				})
			}
			if buyers.Wait(); int(sold.Load()) != left {
				r.ledger.problem("voucher %d had %d units left after the faults, but %d could be sold", voucher, left, sold.Load())
			}
			return nil
		})
	}
	return group.Wait()
}

// drain brings a voucher to rest, with holds that outlast the run, and gives its remaining units.
func (r *run) drain(ctx context.Context, voucher int64) (int, error) {
	now, err := r.standing(ctx, voucher)
	if err == nil {
		err = r.adjustStock(ctx, voucher, now.Counts.Waiting, "for the queue")
	}
	if err != nil {
		return 0, err
	}
	err = await(ctx, func() error {
		sleep(ctx, snapshotAge)
		if now, err = r.standing(ctx, voucher); err == nil && now.Counts.Pending+now.Counts.Waiting > 0 {
			return fmt.Errorf("voucher %d still has %d holds and %d buyers waiting", voucher, now.Counts.Pending, now.Counts.Waiting)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	const lengthen = `mutation ($id: ID!) { result: updateVoucher(id: $id, changes: {holdSeconds: 3600}) { userErrors { code message } } }`
	if err := r.staff(ctx, lengthen, variables{"id": fmt.Sprint(voucher)}, nil); err != nil {
		return 0, err
	}
	left := min(now.Remaining, lastUnits)
	err = r.adjustStock(ctx, voucher, left-now.Remaining, "for the closing sale")
	sleep(ctx, snapshotAge)
	return left, err
}
