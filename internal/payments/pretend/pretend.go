// Package pretend is the demo's payment provider. No money moves, and its sessions last only as long as the process.
package pretend

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/payments"
)

const pagePath = "/demo/pay/"

// Provider pretends to take payments for one campaign.
type Provider struct {
	externalID string

	mu       sync.Mutex
	sessions map[string]*session
}

type session struct {
	payments.Session
	bill payments.Bill
}

// New makes a Provider for the campaign with this external ID.
func New(externalID string) *Provider {
	return &Provider{externalID: externalID, sessions: map[string]*session{}}
}

// Name is "Demo".
func (*Provider) Name() string { return "Demo" }

// Serves is true only of the sample campaign.
func (p *Provider) Serves(c *ent.Campaign) bool {
	return c.ExternalID != nil && *c.ExternalID == p.externalID
}

// OpenSession gives a path on this server as the page's address.
func (p *Provider) OpenSession(_ context.Context, bill payments.Bill) (payments.Session, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sessions[bill.Key] == nil {
		s := &session{bill: bill, Session: payments.Session{
			ID: bill.Key, URL: pagePath + bill.Key, Reference: "pretend_" + bill.Key, Currency: bill.Currency,
		}}
		for _, line := range bill.Lines {
			s.AmountMinor += line.PriceMinor * line.Quantity
		}
		p.sessions[bill.Key] = s
	}
	return p.sessions[bill.Key].Session, nil
}

// move takes a session to a state, if it is open. One that a restart has lost is closed.
func (p *Provider) move(id string, to payments.SessionState) session {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.sessions[id]
	if s == nil {
		return session{Session: payments.Session{ID: id, State: payments.Closed}}
	}
	if s.State == payments.Open {
		s.State = to
	}
	return *s
}

// Session reads a session.
func (p *Provider) Session(_ context.Context, id string) (payments.Session, error) {
	return p.move(id, payments.Open).Session, nil
}

// ExpireSession closes a session, unless it is paid.
func (p *Provider) ExpireSession(_ context.Context, id string) (payments.Session, error) {
	return p.move(id, payments.Closed).Session, nil
}

// Refund always succeeds.
func (*Provider) Refund(_ context.Context, _ string, refund payments.Refund) (payments.Refund, error) {
	refund.State = payments.RefundSucceeded
	return refund, nil
}

// Reversals is always empty.
func (*Provider) Reversals(context.Context, string) (payments.Reversals, error) {
	return payments.Reversals{}, nil
}

// Events is always empty.
func (*Provider) Events(context.Context, time.Time) ([]payments.Event, error) { return nil, nil }

// ReadEvent refuses every event.
func (*Provider) ReadEvent(http.Header, []byte) (payments.Event, error) {
	return payments.Event{}, errors.ErrUnsupported
}

// CheckPrice accepts every price.
func (*Provider) CheckPrice(int64, string) *domain.Error { return nil }

// Account has no webhook, and is not live.
func (*Provider) Account() payments.Account { return payments.Account{} }

// CheckKey has no key to check.
func (*Provider) CheckKey(context.Context) error { return nil }

// PaymentURL is "", since there is no dashboard.
func (*Provider) PaymentURL(string) string { return "" }
