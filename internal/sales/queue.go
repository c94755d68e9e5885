package sales

import (
	"crypto/hmac"
	"crypto/sha256"
	"slices"
	"strconv"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// queueing is the command that joins or leaves a voucher's queue.
type queueing struct {
	job
	who  domain.Caller
	rule func(b *book, buyer *buyer) error

	buyer *buyer
	entry *ent.Entry
}

func (q *queueing) need(b *book) { q.buyer = b.wantEntrant(q.who.BuyerID) }

func (q *queueing) apply(b *book) error {
	if !offered(b.Voucher, q.who) {
		return errNoVoucher
	}
	if err := q.rule(b, q.buyer); err != nil {
		return err
	}
	q.entry = new(*q.buyer.entry)
	return nil
}

// JoinQueue enters a buyer in a voucher's draw or waiting list. A repeat gives the same entry.
func (s *Service) JoinQueue(who domain.Caller, voucherID int64) (*ent.Entry, error) {
	return s.queue(&queueing{job: job{voucherID: voucherID, needsID: true}, who: who, rule: (*book).join})
}

// LeaveQueue takes a buyer out of a voucher's queue.
func (s *Service) LeaveQueue(who domain.Caller, voucherID int64) (*ent.Entry, error) {
	return s.queue(&queueing{job: job{voucherID: voucherID}, who: who, rule: (*book).leave})
}

func (s *Service) queue(q *queueing) (*ent.Entry, error) {
	if q.arrived = time.Now(); !s.flood.allow(q.who.BuyerID, q.arrived) {
		return nil, errFlood
	}
	if err := s.batcher.submit(&q.job, q); err != nil {
		return nil, err
	}
	return q.entry, nil
}

// OpenQueue says what a voucher is taking entries for, or "" for nothing.
func OpenQueue(v *ent.Voucher, now time.Time) domain.QueueKind {
	switch {
	case v.SaleAt(now) != domain.CampaignLive:
		return ""
	case v.AwaitsDraw() && !entriesClosed(v, now):
		return domain.QueueDraw
	case !v.AwaitsDraw() && v.WaitingList && v.SoldOut():
		return domain.QueueWaitingList
	}
	return ""
}

// entriesClosed goes by the ranking too, since the server that began it may have a faster clock than this one.
func entriesClosed(v *ent.Voucher, now time.Time) bool {
	return v.QueueTail > 0 || !now.Before(*v.DrawAt)
}

// refusesEntry gives the reason, if any, why a buyer cannot make a new entry.
func (b *book) refusesEntry(buyer *buyer) error {
	switch refusal := b.turnsAway(buyer); {
	case refusal != nil || OpenQueue(b.Voucher, b.now) != "":
		return refusal
	case b.AwaitsDraw():
		return errEntriesClosed
	case b.SoldOut():
		return wrongState("sales.noWaitingList")
	}
	return wrongState("sales.noNeedToWait")
}

// holdsWin reports whether the buyer's newest entry became an order that is still live.
func (b *buyer) holdsWin() bool {
	return b.entry != nil && b.entry.OrderID != nil &&
		slices.ContainsFunc(b.holdings, func(h holding) bool { return h.orderID == *b.entry.OrderID && h.slot != 0 })
}

func (b *book) join(buyer *buyer) error {
	kind, last := OpenQueue(b.Voucher, b.now), buyer.entry
	if last != nil && last.Status == domain.EntryWaiting {
		return nil
	}
	if refusal := b.refusesEntry(buyer); refusal != nil {
		// A retry may arrive after its entry's turn, and should hear how that went.
		if buyer.holdsWin() || last != nil && last.Status != domain.EntryLeft && !b.WaitingList && b.SoldOut() {
			return nil
		}
		return refusal
	}

	e := &ent.Entry{ID: b.nextID(), VoucherID: b.ID, BuyerID: buyer.id, Turn: 1, Status: domain.EntryWaiting, CreatedAt: b.now}
	if last != nil {
		e.Turn = last.Turn + 1
	}
	if kind == domain.QueueDraw {
		e.Ticket = ticket(b.Seed, b.ID, buyer.id)
	} else {
		b.enqueue(e)
	}
	b.Entered, b.Waiting, b.changed = b.Entered+1, b.Waiting+1, true
	buyer.entry, b.changes.newEntries = e, append(b.changes.newEntries, e)
	return nil
}

var errEntriesClosed = wrongState("sales.entriesClosed")

func (b *book) leave(buyer *buyer) error {
	switch e := buyer.entry; {
	case e == nil:
		return domain.NewError(domain.NotFound, "sales.notInQueue")
	case e.Status == domain.EntryLeft:
		return nil
	case EntryStatus(e, b.Voucher, b.now) != domain.EntryWaiting:
		return wrongState("sales.entryNotWaiting")
	case b.AwaitsDraw() && entriesClosed(b.Voucher, b.now):
		return errEntriesClosed
	case e.Place == nil:
		e.Ticket = nil // It takes no part in the draw.
	}
	buyer.entry.LeftAt = &b.now
	b.dequeue(buyer.entry, domain.EntryLeft)
	return nil
}

// ticket is what a draw ranks by, lowest first.
func ticket(seed []byte, voucherID int64, buyerID string) []byte {
	mac := hmac.New(sha256.New, seed)
	mac.Write([]byte(strconv.FormatInt(voucherID, 10) + ":" + buyerID))
	return mac.Sum(nil)
}

// enqueue gives an entry the next place.
func (b *book) enqueue(e *ent.Entry) {
	b.QueueTail, b.changed = b.QueueTail+1, true
	e.Place = new(b.QueueTail)
}

// dequeue ends an entry's wait.
func (b *book) dequeue(e *ent.Entry, status domain.EntryStatus) {
	e.Status, b.Waiting, b.changed = status, b.Waiting-1, true
	if !slices.Contains(b.changes.newEntries, e) {
		b.changes.entries = append(b.changes.entries, e)
	}
}
