package designs

import (
	"context"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/voucher"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/buyerlock"
)

// textbook is a lock, and then one transaction for each order. It has the product's prepared statements.
type textbook struct {
	*app.App
	locks *redsync.Redsync
}

func newTextbook(server *app.App) *textbook {
	return &textbook{server, redsync.New(goredis.NewPool(server.Redis.UniversalClient))}
}

func (t *textbook) purchase(ctx context.Context, who domain.Caller, voucherID int64, key string) (bought *ent.Order, err error) {
	v, err := t.DB.Sale.Voucher.Get(ctx, voucherID)
	now := t.Clock.Now()
	switch {
	case err != nil:
		return nil, err
	case v.SaleAt(now) != domain.CampaignLive:
		return nil, errClosed
	case v.Remaining == 0:
		return nil, errSoldOut
	}

	lock := t.locks.NewMutex(buyerlock.Key(voucherID, who.BuyerID))
	if err := lock.TryLockContext(ctx); err != nil {
		return nil, domain.Outage(err)
	}
	defer lock.Unlock() //nolint:errcheck // It expires by itself.

	err = t.DB.SaleTx(ctx, func(tx *ent.Tx) error {
		if has, err := tx.Order.Query().Where(order.BuyerID(who.BuyerID), order.VoucherID(voucherID)).Exist(ctx); err != nil {
			return err
		} else if has {
			return errLimit
		}
		taken, err := tx.Voucher.Update().Where(voucher.ID(voucherID), voucher.RemainingGT(0)).AddRemaining(-1).AddPending(1).Save(ctx)
		if err != nil {
			return err
		} else if taken == 0 {
			return errSoldOut
		}
		ids, err := t.IDs.Take(ctx, 1)
		if err != nil {
			return domain.Outage(err)
		}
		bought, err = tx.Order.Create().SetID(ids[0]).SetVoucherID(voucherID).SetBuyerID(who.BuyerID).SetIdempotencyKey(key).
			SetSlot(1).SetStatus(domain.Pending).SetSource(domain.FromPurchase).SetTitle(v.Title).SetPriceMinor(v.PriceMinor).
			SetCurrency(v.Currency).SetCreatedAt(now).SetHeldUntil(heldUntil(v, now)).SetRefundDue(false).SetVersion(1).Save(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return bought, nil
}
