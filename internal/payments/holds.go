package payments

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"golang.org/x/sync/errgroup"

	"doorbuster/ent"
	"doorbuster/ent/checkoutorder"
	"doorbuster/internal/store/database"
)

const (
	maxHoldExtension = 15 * time.Minute
	// leastHoldLeft keeps a hold that was nearly over from ending just before its buyer asks again.
	leastHoldLeft = 10 * time.Second
)

// orderIsPending is a condition on a row of checkout_orders.
func orderIsPending(s *entsql.Selector) {
	s.Where(entsql.ExprP("(SELECT status FROM orders WHERE orders.id = " + s.C(checkoutorder.FieldOrderID) + ") = 'PENDING'"))
}

// claimsOn gives the row of each pending order, in the same sequence, and makes those that are missing.
func (s *Service) claimsOn(ctx context.Context, orders []*ent.Order) ([]*ent.CheckoutOrder, error) {
	ids := make([]int64, len(orders))
	for i, o := range orders {
		ids[i] = o.ID
	}
	query := s.DB.CheckoutOrder.Query().Where(database.In(checkoutorder.FieldOrderID, ids)).Order(checkoutorder.ByOrderID())
	if claims, err := query.Clone().All(ctx); err != nil || len(claims) == len(orders) {
		return claims, err
	}
	for _, o := range orders {
		err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
			return tx.CheckoutOrder.Create().SetOrderID(o.ID).SetHoldLimit(o.HeldUntil.Add(maxHoldExtension)).Exec(ctx)
		})
		if err != nil && !database.IsDuplicate(err) {
			return nil, err
		}
	}
	return query.All(ctx)
}

// stopHoldsClock extends holds so that, when the buyer comes back, they have the time that they had when they began to wait.
func (s *Service) stopHoldsClock(ctx context.Context, orders []*ent.Order, claims []*ent.CheckoutOrder, wait time.Duration) error {
	now := s.Clock.Now()
	var group errgroup.Group
	for i, o := range orders {
		group.Go(func() error {
			claim := claims[i]
			left := max(o.HeldUntil.Sub(now), leastHoldLeft)
			if claim.HoldLeftMs != nil {
				left = time.Duration(*claim.HoldLeftMs) * time.Millisecond
			} else if err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
				return tx.CheckoutOrder.UpdateOneID(claim.ID).SetHoldLeftMs(left.Milliseconds()).Exec(ctx)
			}); err != nil {
				return err
			}
			until := now.Add(min(wait+left, claim.HoldLimit.Sub(now)))
			if !until.After(*o.HeldUntil) {
				return nil
			}
			return s.Sales.ExtendHold(s.actor, o.ID, until)
		})
	}
	return group.Wait()
}

// endWait lets the holds run down again.
func (s *Service) endWait(ctx context.Context, claims []*ent.CheckoutOrder) error {
	var waiting []int64
	for _, claim := range claims {
		if claim.HoldLeftMs != nil {
			waiting = append(waiting, claim.ID)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	return s.DB.Tx(ctx, func(tx *ent.Tx) error {
		return tx.CheckoutOrder.Update().Where(database.In(checkoutorder.FieldID, waiting)).ClearHoldLeftMs().Exec(ctx)
	})
}
