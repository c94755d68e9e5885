package faults

import (
	"context"
	"errors"
	"fmt"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// evidence is what the clients were told, what the receiver got, and what is stored.
type evidence struct {
	told
	arrivals       map[event]arrival
	vouchers       []*ent.Voucher
	orders         []*ent.Order
	storedPayments []*ent.Payment
	storedEntries  []*ent.Entry
}

// gather waits for the webhooks, and then reads the database. The sale must be at rest.
func (r *run) gather(ctx context.Context) (e evidence, err error) {
	db, err := database.Open(ctx, r.database)
	if err != nil {
		return e, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	err = await(ctx, func() error {
		sleep(ctx, snapshotAge)
		pending, err := db.Delivery.Query().Where(delivery.NextAttemptAtNotNil()).Count(ctx)
		if err == nil && pending > 0 {
			err = fmt.Errorf("%d webhook deliveries are still pending", pending)
		}
		return err
	})
	if err != nil {
		return e, err
	}
	e.arrivals, r.report.RepeatedEvents = r.receiver.received()
	r.ledger.write(func() { e.told = r.ledger.told })
	err = db.Snapshot(ctx, func(view *ent.Client) error {
		var errs [4]error
		e.vouchers, errs[0] = view.Voucher.Query().All(ctx)
		e.orders, errs[1] = view.Order.Query().All(ctx)
		e.storedPayments, errs[2] = view.Payment.Query().All(ctx)
		e.storedEntries, errs[3] = view.Entry.Query().All(ctx)
		return errors.Join(errs[:]...)
	})
	return e, err
}

type checker struct {
	evidence
	byID     map[int64]*ent.Order
	byKey    map[orderKey]*ent.Order
	problems []string
}

func (c *checker) problem(format string, args ...any) {
	c.problems = append(c.problems, fmt.Sprintf(format, args...))
}

// check lists every way in which the evidence breaks a promise. It shares no logic with the product.
func (e evidence) check() []string {
	c := &checker{evidence: e, byID: map[int64]*ent.Order{}, byKey: map[orderKey]*ent.Order{}}
	for _, o := range e.orders {
		if c.byID[o.ID] = o; o.IdempotencyKey != nil && o.Unit <= 1 {
			c.byKey[orderKey{o.VoucherID, o.BuyerID, *o.IdempotencyKey}] = o
		}
	}
	c.checkPurchases()
	c.checkBaskets()
	c.checkStock()
	c.checkSharedLimits()
	c.checkChanges()
	c.checkEvents()
	c.checkQueues()
	c.checkContests()
	c.checkWaves()
	return c.problems
}

func (c *checker) checkPurchases() {
	explained := map[orderKey]bool{}
	for _, p := range c.purchases {
		explained[p.orderKey] = true
		stored := c.byKey[p.orderKey]
		switch {
		case p.code == granted && (stored == nil || stored.ID != p.order.ID || stored.Version < p.order.Version):
			c.problem("order %d was shown for the key %v, but is lost", p.order.ID, p.orderKey)
		case p.code != granted && p.final() && stored != nil:
			// Its event proves that the order had been committed.
			if news, ok := c.arrivals[event{"order.created", stored.ID}]; ok && news.first.Before(p.sent) {
				c.problem("the key %v was answered %s after its order %d was committed", p.orderKey, p.code, stored.ID)
			}
		}
	}
	for key, o := range c.byKey {
		if !explained[key] {
			c.problem("order %d is stored for the key %v, which was refused or never sent", o.ID, key)
		}
	}
}

func (c *checker) checkStock() {
	holdings := map[int64]map[string]int{}
	for _, v := range c.vouchers {
		holdings[v.ID] = map[string]int{}
	}
	for _, o := range c.orders {
		if o.Status == domain.Pending || o.Status == domain.Confirmed {
			holdings[o.VoucherID][o.BuyerID]++
		}
	}
	for _, v := range c.vouchers {
		live := 0
		for buyer, held := range holdings[v.ID] {
			if live += held; held > v.PerBuyerLimit {
				c.problem("%s holds %d of voucher %d, past the limit of %d", buyer, held, v.ID, v.PerBuyerLimit)
			}
		}
		if v.Remaining < 0 || live+v.Remaining != v.Stock {
			c.problem("voucher %d has %d live orders and %d units left, which do not make its stock of %d", v.ID, live, v.Remaining, v.Stock)
		}
	}
}

func (c *checker) checkChanges() {
	stored := map[payment]int{}
	for _, p := range c.storedPayments {
		stored[payment{p.OrderID, p.Reference, p.Refusal == ""}]++
	}
	for _, p := range c.payments {
		o := c.byID[p.orderID]
		if stored[p] != 1 || p.accepted && (o == nil || o.ConfirmedAt == nil) {
			c.problem("the payment for order %d (accepted: %t) is not stored once, as it was answered", p.orderID, p.accepted)
		}
	}
	if len(c.storedPayments) != len(c.payments) {
		c.problem("%d payments were reported, but %d are stored", len(c.payments), len(c.storedPayments))
	}
	for _, id := range c.cancelled {
		if o := c.byID[id]; o == nil || o.Status != domain.Cancelled {
			c.problem("order %d was shown as cancelled, but is not", id)
		}
	}
}

func (c *checker) checkEvents() {
	happened := map[event]bool{}
	for _, o := range c.orders {
		for kind, at := range map[string]*time.Time{
			"order.created": &o.CreatedAt, "order.confirmed": o.ConfirmedAt, "order.cancelled": o.CancelledAt, "order.expired": o.ExpiredAt,
		} {
			e := event{kind, o.ID}
			happened[e] = at != nil
			if _, arrived := c.arrivals[e]; at != nil && !arrived {
				c.problem("the event %s of order %d never arrived", kind, o.ID)
			}
		}
	}
	for e := range c.arrivals {
		if !happened[e] {
			c.problem("the event %s of order %d arrived, but the database has no such change", e.kind, e.orderID)
		}
	}
}
