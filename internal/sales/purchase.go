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
	if !s.buyerRate.allow(p.who.BuyerID, p.arrived) {
		return errTooManyRequests
	}
	seen, err := s.snapshots.get(p.voucherID, p.arrived)
	if err != nil {
		return err
	}
	if seen == nil || !visibleTo(seen, p.who) {
		return errNoVoucher
	}

	if !sellsNow(seen, s.Clock.Now()) {
		err = s.refuseCheaply(p)
	}
	if err == nil && p.order == nil {
		err = s.lockAndBuy(p)
	}

	if code := domain.CodeOf(err); err == nil && p.fresh {
		s.buyerRate.forgive(p.who.BuyerID)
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

	// The lock only spares the database work, so a purchase goes ahead without it when Redis fails.
	if !s.RedisAvailable() {
		return s.batcher.run(&p.job, p)
	}
	lock, err := s.locks.Try(buyerlock.Key(p.voucherID, p.who.BuyerID))
	if errors.Is(err, buyerlock.ErrTaken) {
		return errInProgress
	} else if err != nil {
		s.Meter.LockFailure()
		return s.batcher.run(&p.job, p)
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

func (p *purchase) declareReads(vs *voucherState) {
	p.buyer = vs.wantBuyer(p.who.BuyerID, p.key)
	vs.codesWanted++
}

func (p *purchase) apply(vs *voucherState) error {
	if err := p.judge(vs); err != nil || p.order != nil {
		return err
	}
	p.order, p.fresh = vs.sell(p.buyer, &p.key, domain.FromPurchase), true
	return nil
}

// judge sets p.order if the key has already bought one, and otherwise gives the first reason to refuse, if any.
func (p *purchase) judge(vs *voucherState) error {
	p.order, p.fresh = nil, false
	if !visibleTo(vs.Voucher, p.who) {
		return errNoVoucher
	}
	if id := p.buyer.boughtWith(p.key); id != 0 {
		p.order = new(*vs.orders[id])
		return nil
	}
	if refusal := vs.refusalForSale(p.buyer); refusal != nil {
		return refusal
	}
	switch {
	case vs.AwaitsDraw():
		return errDrawOnly
	case vs.SoldOut():
		return errSoldOut
	}
	return nil
}

// refusalForSale gives the reason, if any, why a buyer may neither buy nor queue.
func (vs *voucherState) refusalForSale(buyer *buyer) error {
	switch sale := vs.SaleAt(vs.now); {
	case vs.LapsedAt(vs.now) && vs.now.Before(vs.EndsAt):
		return errValidityOver
	case sale == domain.CampaignEnded:
		return errEnded
	case vs.now.Before(vs.StartsAt):
		return errNotStarted
	case sale == domain.CampaignPaused:
		return errPaused
	}
	return vs.refusalForBuyer(buyer)
}

// refusalForBuyer gives the reason, if any, why this buyer in particular may not have a unit.
func (vs *voucherState) refusalForBuyer(buyer *buyer) error {
	if vs.InvitedOnly && !buyer.invited {
		return errNotInvited
	}
	if live, newest := buyer.live(); live >= vs.PerBuyerLimit {
		return limitReached(vs.PerBuyerLimit, newest)
	}
	return nil
}

// visibleTo reports whether a voucher exists, as far as a buyer can tell.
func visibleTo(v *ent.Voucher, who domain.Caller) bool {
	return v.Phase != domain.PhaseDraft && who.Reaches(v.CampaignID)
}

func sellsNow(v *ent.Voucher, now time.Time) bool {
	return v.SaleAt(now) == domain.CampaignLive && !v.AwaitsDraw() && !v.SoldOut()
}
