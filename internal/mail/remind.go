package mail

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/remindercursor"
	"doorbuster/ent/voucher"
	"doorbuster/internal/outbox"
	"doorbuster/internal/shop"
	"doorbuster/internal/store/database"
)

const (
	// remindAhead is how long before a voucher lapses its buyer is told.
	remindAhead    = 24 * time.Hour
	remindInterval = 5 * time.Second
	// remindRows for each voucher in each pass is more than a mail server takes.
	remindRows = 1000
)

// Remind queues "it lapses soon" for a chunk of each voucher's orders that are due to get it.
func (s *Service) Remind(ctx context.Context) error {
	if settings, err := shop.Read(ctx, s.DB.Client); err != nil || !settings.EmailNotices {
		return err
	}
	now := s.Clock.Now()
	ids, err := s.DB.Voucher.Query().Where(voucher.NextLapseLTE(now.Add(remindAhead))).IDs(ctx)
	for _, id := range ids {
		if err := s.remindOf(ctx, id, now); err != nil {
			return err
		}
	}
	return err
}

// remindOf walks a voucher's orders by when they lapse. An order that is extended moves ahead of the cursor, and so is
// met again before its new end. Orders are read without a lock, so that a sale never waits for this.
func (s *Service) remindOf(ctx context.Context, voucherID int64, now time.Time) error {
	cursor, err := s.DB.ReminderCursor.Query().Where(remindercursor.VoucherID(voucherID)).Only(ctx)
	if ent.MaskNotFound(err) != nil {
		return err
	}
	due := s.DB.Order.Query().Where(order.VoucherID(voucherID), order.LapsesAtGT(now), order.LapsesAtLTE(now.Add(remindAhead)))
	if cursor != nil {
		due.Where(order.LapsesAtGTE(cursor.LapsesAt), order.Or(order.LapsesAtGT(cursor.LapsesAt), order.IDGT(cursor.OrderID)))
	}
	orders, err := due.Order(order.ByLapsesAt(), order.ByID()).Limit(remindRows).All(ctx)
	if err != nil || len(orders) == 0 {
		return err
	}
	var notices []*outbox.Message
	for _, o := range orders {
		// The mail with a voucher that was bought in its last day has just said when it ends.
		if isAddress(o.BuyerID) && o.LapsesAt.Sub(*o.ConfirmedAt) > remindAhead {
			notices = append(notices, facts{To: o.BuyerID, OrderID: o.ID}.message(noticeQueue, LapsesSoon, now))
		}
	}
	err = s.DB.Tx(ctx, func(tx *ent.Tx) error {
		if moved, err := moveCursor(ctx, tx, cursor, orders[len(orders)-1]); err != nil || !moved {
			return err
		}
		return outbox.Add(ctx, s.DB, tx, notices...)
	})
	if database.IsDuplicate(err) {
		return nil // Another server has made the cursor, and queued these.
	}
	return err
}

// moveCursor reports false if another server has moved it since it was read.
func moveCursor(ctx context.Context, tx *ent.Tx, from *ent.ReminderCursor, to *ent.Order) (bool, error) {
	if from == nil {
		return true, tx.ReminderCursor.Create().SetVoucherID(to.VoucherID).SetLapsesAt(*to.LapsesAt).SetOrderID(to.ID).Exec(ctx)
	}
	moved, err := tx.ReminderCursor.Update().
		Where(remindercursor.ID(from.ID), remindercursor.LapsesAt(from.LapsesAt), remindercursor.OrderID(from.OrderID)).
		SetLapsesAt(*to.LapsesAt).SetOrderID(to.ID).Save(ctx)
	return moved > 0, err
}
