package sales

import (
	"context"
	"errors"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/buyerlock"
	"doorbuster/internal/store/database"
)

// purchase is the command that buys one unit.
type purchase struct {
	job
	who domain.Caller
	key string

	buyer *buyer
	order *ent.Order
	fresh bool // The order was made now, not found by its key.
}

// Purchase buys one unit. An order that it returns is committed. It ends by its own deadline, not with the client:
// a purchase that has joined a batch cannot be called back.
func (s *Service) Purchase(_ context.Context, who domain.Caller, voucherID int64, key string) (*ent.Order, error) {
	p := &purchase{job: job{voucherID: voucherID, arrived: time.Now(), needsID: true}, who: who, key: key}
	err := database.Explain(s.buy(p))
	s.Meter.Purchase(domain.CodeOf(err), time.Since(p.arrived))
	if err != nil {
		return nil, err
	}
	return p.order, nil
}

func (s *Service) buy(p *purchase) error {
	if problem := domain.CheckText("idempotencyKey", p.key, 1, domain.MaxKeyChars); problem != nil {
		return problem
	}
	if !s.flood.allow(p.who.BuyerID, p.arrived) {
		return errFlood
	}
	seen, err := s.snapshots.get(p.voucherID, p.arrived)
	if err != nil {
		return err
	}
	if seen == nil || !offered(seen, p.who) {
		return errNoVoucher
	}

	err = errMayWin
	if !sellsNow(seen, s.Clock.Now()) {
		err = s.refuseCheaply(p)
	}
	if errors.Is(err, errMayWin) {
		err = s.lockAndBuy(p)
	}

	if code := domain.CodeOf(err); err == nil && p.fresh {
		s.flood.forgive(p.who.BuyerID)
	} else if err != nil && code.IsRefusal() {
		s.Tally.CountRefusal(seen.CampaignID, code)
	}
	return err
}

func (s *Service) lockAndBuy(p *purchase) error {
	if !s.batcher.admit() {
		return errBusy
	}
	defer s.batcher.leave()

	lock, err := s.locks.Try(buyerlock.Key(p.voucherID, p.who.BuyerID))
	if errors.Is(err, buyerlock.ErrTaken) {
		return errInProgress
	} else if err != nil {
		s.Meter.LockFailure()
		return domain.Outage(err)
	}
	release := func() {
		if s.locks.Release(lock) != nil {
			s.Meter.LockFailure() // It expires by itself.
		}
	}
	err = s.batcher.run(&p.job, p)
	if domain.CodeOf(err) == domain.Unavailable {
		go release() // Redis may be what hangs, and the answer is due.
	} else {
		release()
	}
	return err
}

func (p *purchase) need(b *book) {
	p.buyer = b.wantBuyer(p.who.BuyerID, p.key)
	b.codesWanted++
}

func (p *purchase) apply(b *book) error {
	if err := p.judge(b); !errors.Is(err, errMayWin) {
		return err
	}
	p.order, p.fresh = b.sell(p.buyer, &p.key, domain.FromPurchase), true
	return nil
}

// judge finds the order that the key has already bought, or else the first reason to refuse, or else errMayWin.
func (p *purchase) judge(b *book) error {
	p.order, p.fresh = nil, false
	if !offered(b.Voucher, p.who) {
		return errNoVoucher
	}
	if id := p.buyer.boughtWith(p.key); id != 0 {
		p.order = new(*b.orders[id])
		return nil
	}
	if refusal := b.turnsAway(p.buyer); refusal != nil {
		return refusal
	}
	switch {
	case b.AwaitsDraw():
		return errDrawOnly
	case b.SoldOut():
		return errSoldOut
	}
	return errMayWin
}

// turnsAway gives the reason, if any, why a buyer may neither buy nor queue.
func (b *book) turnsAway(buyer *buyer) error {
	switch sale := b.SaleAt(b.now); {
	case sale == domain.CampaignEnded:
		return errEnded
	case b.now.Before(b.StartsAt):
		return errNotStarted
	case sale == domain.CampaignPaused:
		return errPaused
	}
	return b.bars(buyer)
}

// bars gives the reason, if any, why this buyer in particular may not have a unit.
func (b *book) bars(buyer *buyer) error {
	if b.InvitedOnly && !buyer.invited {
		return errNotInvited
	}
	if live, newest := buyer.live(); live >= b.PerBuyerLimit {
		return limitReached(b.PerBuyerLimit, newest)
	}
	return nil
}

// offered reports whether a voucher exists, as far as a buyer can tell.
func offered(v *ent.Voucher, who domain.Caller) bool {
	return v.Phase != domain.PhaseDraft && who.Reaches(v.CampaignID)
}

func sellsNow(v *ent.Voucher, now time.Time) bool {
	return v.SaleAt(now) == domain.CampaignLive && !v.AwaitsDraw() && !v.SoldOut()
}
