package payments

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"doorbuster/ent"
	"doorbuster/ent/checkout"
	"doorbuster/ent/checkoutorder"
	"doorbuster/internal/domain"
)

// keyPrefix tells this product's sessions from others on the provider's account.
const keyPrefix = "doorbuster_"

var keyPattern = regexp.MustCompile("^" + keyPrefix + "[A-Z2-7]+$")

func newKey() string { return keyPrefix + rand.Text() }

// ReturnPath, with a checkout's key after it, is where a buyer comes back to after paying.
const ReturnPath = "/pay/return/"

func salePath(c *ent.Checkout) string { return fmt.Sprintf("/sale/%d", c.CampaignID) }

// billFor is the same each time, as a repeat under one idempotency key must be: an order's title and price never change.
func (s *Service) billFor(c *ent.Checkout, orders []*ent.Order) Bill {
	bill := Bill{Key: c.Key, PaidURL: s.PublicURL + ReturnPath + c.Key, BackURL: s.PublicURL + salePath(c)}
	for _, o := range orders {
		bill.Currency = o.Currency
		i := slices.IndexFunc(bill.Lines, func(l Line) bool { return l.Title == o.Title && l.PriceMinor == o.PriceMinor })
		if i < 0 {
			i, bill.Lines = len(bill.Lines), append(bill.Lines, Line{Title: o.Title, PriceMinor: o.PriceMinor})
		}
		bill.Lines[i].Quantity++
	}
	return bill
}

// open gets a checkout its session. The session is stored before any buyer learns its address, so a checkout that has
// none stored cannot be paid, and may be given up.
func (s *Service) open(ctx context.Context, c *ent.Checkout) (Session, error) {
	orders, err := s.readOrders(ctx, c.OrderIds)
	if err != nil {
		return Session{}, err
	}
	if err := s.pace.wait(ctx, openSessions); err != nil {
		return Session{}, err
	}
	session, err := s.Provider.OpenSession(ctx, s.billFor(c, orders))
	if isFinal(err) {
		if err := s.finish(ctx, c, Session{State: Closed}); err != nil {
			return Session{}, err
		}
	}
	if err != nil {
		return Session{}, err
	}
	stored, err := s.update(ctx, func(u *ent.CheckoutUpdate) {
		u.Where(checkout.ID(c.ID), checkout.StateIn(checkout.StateOpen, checkout.StateExpiring)).
			SetSessionID(session.ID).SetURL(session.URL)
	})
	if err == nil && !stored {
		err = errOvertaken
	}
	return session, err
}

func isFinal(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	return refused || errors.Is(err, ErrKeySpent)
}

// expire ends a checkout's session, unless it turns out to have been paid.
func (s *Service) expire(ctx context.Context, c *ent.Checkout) (SessionState, error) {
	if c.SessionID == nil {
		// The answer that named its session may have been lost.
		session, err := s.open(ctx, c)
		if isFinal(err) {
			return Closed, nil
		} else if err != nil {
			return Open, err
		}
		c.SessionID = &session.ID
	}
	if err := s.pace.wait(ctx, expireSessions); err != nil {
		return Open, err
	}
	session, err := s.Provider.ExpireSession(ctx, *c.SessionID)
	if err != nil {
		return Open, err
	} else if session.State == Open {
		return Open, errors.New("the session is still open")
	}
	return session.State, s.learn(ctx, c, session)
}

// read fetches a checkout's session, and acts on what it says.
func (s *Service) read(ctx context.Context, c *ent.Checkout) error {
	if c.SessionID == nil {
		return nil
	}
	if err := s.pace.wait(ctx, readSessions); err != nil {
		return err
	}
	session, err := s.Provider.Session(ctx, *c.SessionID)
	if err != nil {
		return err
	}
	return s.learn(ctx, c, session)
}

func (s *Service) learn(ctx context.Context, c *ent.Checkout, session Session) error {
	switch session.State {
	case Open:
		return nil
	case Processing:
		_, err := s.update(ctx, func(u *ent.CheckoutUpdate) {
			u.Where(checkout.ID(c.ID), checkout.StateIn(checkout.StateOpen, checkout.StateExpiring)).
				SetState(checkout.StateProcessing).SetCheckAt(s.Clock.Now().Add(pollInterval))
		})
		return err
	case Paid:
		// The reference comes first, so that a refund which falls due at once can find its checkout.
		if _, err := s.update(ctx, func(u *ent.CheckoutUpdate) { u.Where(checkout.ID(c.ID)).SetReference(session.Reference) }); err != nil {
			return err
		}
		if err := s.receive(ctx, c, session); err != nil {
			return err
		}
	}
	return s.finish(ctx, c, session)
}

// receive gives each order its share of a payment. A sum that is not theirs buys nothing, and is all due back.
func (s *Service) receive(ctx context.Context, c *ent.Checkout, paid Session) error {
	orders, err := s.readOrders(ctx, c.OrderIds)
	if err != nil {
		return err
	}
	whole := ent.Payment{OrderID: c.OrderIds[0], Reference: paid.Reference, AmountMinor: paid.AmountMinor,
		Currency: paid.Currency, ReportedBy: s.actor.Name, Provider: &s.actor.Name}
	var price int64
	for _, o := range orders {
		price += o.PriceMinor
	}
	if len(orders) == 0 || paid.AmountMinor != price || paid.Currency != orders[0].Currency {
		whole.Refusal = domain.AmountMismatch
		return s.Sales.ReceivePayment(s.actor, whole)
	}
	var group errgroup.Group // Sent together, they share a commit.
	for _, o := range orders {
		share := whole
		share.OrderID, share.AmountMinor = o.ID, o.PriceMinor
		if len(orders) > 1 {
			share.FirstOrderID = &orders[0].ID
		}
		group.Go(func() error { return s.Sales.ReceivePayment(s.actor, share) })
	}
	return group.Wait()
}

// finish stores a session's outcome, and frees its orders for another checkout.
func (s *Service) finish(ctx context.Context, c *ent.Checkout, session Session) error {
	return s.DB.Tx(ctx, func(tx *ent.Tx) error {
		update := tx.Checkout.Update().Where(checkout.ID(c.ID), checkout.StateNEQ(checkout.StatePaid)).ClearURL().SetFailures(0)
		if session.State == Paid {
			// It may have been refunded or disputed before it was known here.
			update.SetState(checkout.StatePaid).SetCheckAt(s.Clock.Now())
		} else {
			update.SetState(checkout.StateClosed).ClearCheckAt()
		}
		if c.SessionID == nil {
			update.Where(checkout.SessionIDIsNil())
		}
		changed, err := update.Save(ctx)
		if err != nil {
			return err
		} else if changed == 0 && c.SessionID == nil {
			return errOvertaken
		}
		return tx.CheckoutOrder.Update().Where(checkoutorder.CheckoutID(c.ID)).ClearCheckoutID().Exec(ctx)
	})
}
