package sales

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/entry"
	"doorbuster/internal/domain"
)

// queueIsDue reports whether a voucher has a draw to make, or free units for those who wait.
func queueIsDue(v *ent.Voucher, now time.Time) bool {
	if v.SaleAt(now) != domain.CampaignLive {
		return false
	}
	if v.AwaitsDraw() {
		return entriesClosed(v, now)
	}
	return v.Waiting > 0 && v.Remaining > 0
}

// advanceQueue does one chunk of a voucher's draw or waiting list. All progress is in the rows, so any server can
// do the next chunk, and a draw comes out the same however often it is interrupted.
func (s *Service) advanceQueue(ctx context.Context, seen *ent.Voucher) error {
	orders := min(seen.Remaining, seen.Waiting, chunkRows)
	if seen.AwaitsDraw() && seen.QueueTail+chunkRows < seen.Waiting {
		orders = 0 // It is still ranking.
	}
	return s.alone(ctx, seen.ID, orders, func(tx *ent.Tx, b *book) error {
		if !queueIsDue(b.Voucher, b.now) {
			return nil
		}
		if !b.AwaitsDraw() {
			return s.serve(ctx, tx, b, domain.FromWaitingList)
		}
		if err := rank(ctx, tx, b); err != nil || b.changed {
			return err
		}
		err := s.serve(ctx, tx, b, domain.FromDraw)
		if b.Remaining == 0 || b.Waiting == 0 {
			b.Drawn, b.changed = true, true
		}
		return err
	})
}

// rank gives places to the lowest tickets that have none.
func rank(ctx context.Context, tx *ent.Tx, b *book) error {
	query := tx.Entry.Query().Where(entry.VoucherID(b.ID), entry.PlaceIsNil(), entry.TicketNotNil())
	if b.QueueTail > 0 {
		// Starting from the last ticket skips what earlier chunks left dead in the index.
		last, err := tx.Entry.Query().Where(entry.VoucherID(b.ID), entry.Place(b.QueueTail)).Only(ctx)
		if err != nil {
			return err
		}
		if last.Ticket != nil {
			query.Where(entry.TicketGT(last.Ticket))
		}
	}
	entries, err := query.Order(ent.Asc(entry.FieldTicket)).Limit(chunkRows).Select(entry.FieldID).All(ctx)
	for _, e := range entries {
		b.enqueue(e)
	}
	b.changes.ranked = entries
	return err
}

// serve makes orders for the head of the queue, as many as there are units and IDs.
func (s *Service) serve(ctx context.Context, tx *ent.Tx, b *book, source domain.OrderSource) error {
	n := min(b.Remaining, len(b.ids))
	if n == 0 {
		return nil
	}
	entries, err := headOfQueue(ctx, tx.Client(), b.Voucher, n)
	if err != nil {
		return err
	}
	buyers := make([]*buyer, len(entries))
	for i, e := range entries {
		buyers[i] = b.wantBuyer(e.BuyerID, "")
	}
	b.codesWanted = len(entries)
	if err := b.load(ctx, s.DB, tx.Client()); err != nil {
		return err
	}
	for i, e := range entries {
		if b.QueueHead = *e.Place; b.bars(buyers[i]) != nil {
			b.dequeue(e, domain.EntryClosed)
			continue
		}
		b.dequeue(e, domain.EntryServed)
		e.OrderID = &b.sell(buyers[i], nil, source).ID
	}
	return nil
}
