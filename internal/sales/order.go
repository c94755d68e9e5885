package sales

import (
	"math/big"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/webhooks"
)

var eventOnEntering = map[domain.OrderStatus]string{
	domain.Confirmed: webhooks.OrderConfirmed,
	domain.Redeemed:  webhooks.OrderRedeemed,
	domain.Cancelled: webhooks.OrderCancelled,
	domain.Expired:   webhooks.OrderExpired,
}

// sell makes an order on the voucher's present terms. The caller has checked that a unit and a slot are free.
func (vs *voucherState) sell(buyer *buyer, key *string, source domain.OrderSource) *ent.Order {
	o := &ent.Order{
		ID: vs.nextID(), VoucherID: vs.ID, BuyerID: buyer.id, IdempotencyKey: key, Source: source, CreatedAt: vs.now,
		Unit: 1, Mailbox: domain.StoredMailbox(buyer.id),
		Title: vs.Title, PriceMinor: vs.PriceMinor, Currency: vs.Currency,
		FaceMinor: vs.FaceMinor, FaceCurrency: vs.FaceCurrency,
		ValidFrom: vs.ValidFrom, ValidUntil: vs.ValidUntil, Terms: vs.Terms,
	}
	if source == domain.FromGrant {
		o.PriceMinor = 0
	}
	vs.orders[o.ID], vs.changes.newOrders = o, append(vs.changes.newOrders, o)
	vs.sold++
	if o.PriceMinor == 0 {
		vs.setStatus(o, domain.Confirmed)
	} else {
		vs.setStatus(o, domain.Pending)
	}
	return o
}

// setStatus is the one function that changes an order's state, and with it the stock, the buyer's slots and the counts.
// A new order comes from the empty state.
func (vs *voucherState) setStatus(o *ent.Order, to domain.OrderStatus) {
	from := o.Status
	vs.count(o, -1)
	o.Status, o.HeldUntil = to, nil
	vs.count(o, +1)
	vs.markChanged(o)

	switch to {
	case domain.Pending:
		o.HeldUntil = new(vs.now.Add(time.Duration(vs.HoldSeconds) * time.Second))
		if o.LapsedAt(*o.HeldUntil) {
			o.HeldUntil = o.ValidUntil // Nobody should be asked to pay for a code that can no longer be used.
		}
		if vs.NextExpiry == nil || o.HeldUntil.Before(*vs.NextExpiry) {
			vs.NextExpiry = o.HeldUntil
		}
	case domain.Confirmed:
		if from != domain.Redeemed { // An undone redemption gives back the same code.
			o.ConfirmedAt = &vs.now
			vs.giveCode(o)
		}
	case domain.Redeemed:
		o.RedeemedAt = &vs.now
	case domain.Cancelled:
		o.CancelledAt = &vs.now
	case domain.Expired:
		o.ExpiredAt = &vs.now
	}
	vs.followValidity(o, from)

	took := to.Live() && !from.Live()
	if took {
		vs.Remaining--
		vs.setSlot(o, true)
	} else if from.Live() && !to.Live() {
		if from.HasCode() && vs.CodeSource == domain.Imported {
			vs.Stock-- // The buyer has seen the code, so it is never sold again.
		} else {
			vs.Remaining++
		}
		vs.setSlot(o, false)
	}

	if from == "" {
		vs.addEvent(webhooks.OrderCreated, o)
	}
	if from == domain.Redeemed {
		vs.addEvent(webhooks.OrderRedemptionUndone, o)
	} else if to != domain.Pending {
		vs.addEvent(eventOnEntering[to], o)
	}
	// A unit that passes straight to the queue was never on sale.
	if took && vs.Remaining == 0 && (o.Source != domain.FromWaitingList || from != "") {
		vs.markSoldOut()
	}
}

// markChanged notes a change to an order.
func (vs *voucherState) markChanged(o *ent.Order) {
	o.Version++
	if o.Version > 1 { // A new order is inserted as it stands at the end.
		vs.changes.orders[o.ID] = o
	}
}

// count adds an order to the kept figures for its state, or with -1 takes it out.
func (vs *voucherState) count(o *ent.Order, step int) {
	vs.changed = true
	switch o.Status {
	case domain.Pending:
		vs.Pending += step
	case domain.Confirmed:
		vs.Confirmed += step
	case domain.Redeemed:
		vs.Redeemed += step
	case domain.Cancelled:
		vs.Cancelled += step
	case domain.Expired:
		vs.Expired += step
	}
	if o.Status.HasCode() && o.PriceMinor != 0 {
		vs.Revenue.Add(o.Currency, big.NewInt(int64(step)*o.PriceMinor))
	}
}

// setSlot gives an order one of its buyer's slots, or takes it back.
func (vs *voucherState) setSlot(o *ent.Order, live bool) {
	buyer := vs.buyers[buyerKey{vs.ID, o.BuyerID}]
	h := holding{orderID: o.ID, granted: o.Source == domain.FromGrant}
	o.Slot = nil
	if live {
		h.slot = buyer.freeSlot()
		o.Slot = new(h.slot)
	}
	if o.IdempotencyKey != nil {
		h.key = *o.IdempotencyKey
	}
	if buyer != nil {
		buyer.hold(h)
	}
	if !h.granted {
		vs.countAgainstLimits(o, live)
	}
}

func (vs *voucherState) giveCode(o *ent.Order) {
	if vs.CodeSource == domain.Generated {
		o.CodeKey = new(domain.NewCode())
		return
	}
	if len(vs.pool) == 0 {
		panic("sales: a voucher has a unit without an imported code; run doorbuster verify")
	}
	code := vs.pool[0]
	vs.pool, vs.changes.codes = vs.pool[1:], append(vs.changes.codes, code)
	code.OrderID, o.CodeKey, o.CodeText = &o.ID, &code.CodeKey, &code.CodeText
}

func (vs *voucherState) markSoldOut() {
	if vs.SoldOutAt == nil {
		vs.SoldOutAt = &vs.now
	}
	vs.addEvent(webhooks.VoucherSoldOut, nil)
}
