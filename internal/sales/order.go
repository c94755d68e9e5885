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
func (b *book) sell(buyer *buyer, key *string, source domain.OrderSource) *ent.Order {
	o := &ent.Order{
		ID: b.nextID(), VoucherID: b.ID, BuyerID: buyer.id, IdempotencyKey: key, Source: source, CreatedAt: b.now,
		Title: b.Title, PriceMinor: b.PriceMinor, Currency: b.Currency, FaceMinor: b.FaceMinor, FaceCurrency: b.FaceCurrency,
		ValidFrom: b.ValidFrom, ValidUntil: b.ValidUntil,
	}
	b.orders[o.ID], b.changes.newOrders = o, append(b.changes.newOrders, o)
	b.sold++
	if o.PriceMinor == 0 {
		b.move(o, domain.Confirmed)
	} else {
		b.move(o, domain.Pending)
	}
	return o
}

// move is the one function that changes an order's state, and with it the stock, the buyer's slots and the counts.
// A new order comes from the empty state.
func (b *book) move(o *ent.Order, to domain.OrderStatus) {
	from := o.Status
	b.count(o, -1)
	o.Status, o.HeldUntil = to, nil
	b.count(o, +1)
	b.touch(o)

	switch to {
	case domain.Pending:
		o.HeldUntil = new(b.now.Add(time.Duration(b.HoldSeconds) * time.Second))
		if b.NextExpiry == nil || o.HeldUntil.Before(*b.NextExpiry) {
			b.NextExpiry = o.HeldUntil
		}
	case domain.Confirmed:
		o.ConfirmedAt = &b.now
		b.giveCode(o)
	case domain.Redeemed:
		o.RedeemedAt = &b.now
	case domain.Cancelled:
		o.CancelledAt = &b.now
	case domain.Expired:
		o.ExpiredAt = &b.now
	}

	took := to.Live() && !from.Live()
	if took {
		b.Remaining--
		b.seat(o, true)
	} else if from.Live() && !to.Live() {
		if from.HasCode() && b.CodeSource == domain.Imported {
			b.Stock-- // The buyer has seen the code, so it is never sold again.
		} else {
			b.Remaining++
		}
		b.seat(o, false)
	}

	if from == "" {
		b.announce(webhooks.OrderCreated, o)
	}
	if to != domain.Pending {
		b.announce(eventOnEntering[to], o)
	}
	// A unit that passes straight to the queue was never on sale.
	if took && b.Remaining == 0 && (o.Source != domain.FromWaitingList || from != "") {
		b.runOut()
	}
}

// touch notes a change to an order.
func (b *book) touch(o *ent.Order) {
	if o.Version++; o.Version > 1 {
		b.changes.orders[o.ID] = o
	}
}

// count adds an order to the kept figures for its state, or with -1 takes it out.
func (b *book) count(o *ent.Order, step int) {
	b.changed = true
	switch o.Status {
	case domain.Pending:
		b.Pending += step
	case domain.Confirmed:
		b.Confirmed += step
	case domain.Redeemed:
		b.Redeemed += step
	case domain.Cancelled:
		b.Cancelled += step
	case domain.Expired:
		b.Expired += step
	}
	if o.Status.HasCode() && o.PriceMinor != 0 {
		b.Revenue.Add(o.Currency, big.NewInt(int64(step)*o.PriceMinor))
	}
}

// seat gives an order one of its buyer's slots, or takes it back.
func (b *book) seat(o *ent.Order, live bool) {
	buyer := b.buyers[buyerKey{b.ID, o.BuyerID}]
	h := holding{orderID: o.ID}
	if o.Slot = nil; live {
		h.slot = buyer.freeSlot()
		o.Slot = new(h.slot)
	}
	if o.IdempotencyKey != nil {
		h.key = *o.IdempotencyKey
	}
	if buyer != nil {
		buyer.hold(h)
	}
}

func (b *book) giveCode(o *ent.Order) {
	if b.CodeSource == domain.Generated {
		o.CodeKey = new(domain.NewCode())
		return
	}
	if len(b.pool) == 0 {
		panic("sales: a voucher has a unit without an imported code; run doorbuster verify")
	}
	code := b.pool[0]
	b.pool, b.changes.codes = b.pool[1:], append(b.changes.codes, code)
	code.OrderID, o.CodeKey, o.CodeText = &o.ID, &code.CodeKey, &code.CodeText
}

func (b *book) runOut() {
	if b.SoldOutAt == nil {
		b.SoldOutAt = &b.now
	}
	b.announce(webhooks.VoucherSoldOut, nil)
}
