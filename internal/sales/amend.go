package sales

import (
	"context"
	"errors"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
)

// amendment is the command for anything that is done to an existing order.
type amendment struct {
	job
	orderID int64
	// mayConfirm reserves an imported code for it.
	mayConfirm bool
	rule       func(b *book, o *ent.Order) error
	order      *ent.Order
}

func (a *amendment) need(b *book) {
	if b.wantOrder(a.orderID); a.mayConfirm {
		b.codesWanted++
	}
}

func (a *amendment) apply(b *book) error {
	err := a.rule(b, b.orders[a.orderID])
	a.order = new(*b.orders[a.orderID]) // A later command in the batch may change it again.
	return err
}

// amend runs an amendment in its voucher's batch.
func (s *Service) amend(who domain.Caller, a *amendment) (*ent.Order, error) {
	a.arrived, a.urgent = time.Now(), !who.IsBuyer()
	if who.IsBuyer() && !s.flood.allow(who.BuyerID, a.arrived) {
		return nil, errFlood
	}
	if a.voucherID == 0 {
		var err error
		if a.voucherID, err = s.owners.Do(a.orderID); err != nil {
			return nil, database.Explain(err)
		} else if a.voucherID == 0 {
			return nil, errNoOrder
		}
	}
	err := s.batcher.submit(&a.job, a)
	if a.urgent && errors.Is(err, errBusy) {
		// A shop may take any refusal as final, and a payment must not be lost that way.
		return nil, domain.Outage(errors.New("the voucher's batches are too slow"))
	} else if err != nil {
		return nil, err
	}
	return a.order, nil
}

// vouchersOfOrders needs no lock, since an order never changes its voucher and is never deleted.
func (s *Service) vouchersOfOrders(ctx context.Context, ids []int64) (map[int64]int64, error) {
	rows, err := s.DB.Sale.Order.Query().Where(database.In(order.FieldID, ids)).Select(order.FieldVoucherID).All(ctx)
	found := make(map[int64]int64, len(rows))
	for _, o := range rows {
		found[o.ID] = o.VoucherID
	}
	return found, err
}
