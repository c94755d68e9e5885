package sales_test

import (
	"slices"
	"time"

	"doorbuster/internal/domain"
)

// model is the rules of one priced voucher with a waiting list, written as plainly as can be.
type model struct {
	stock, limit int
	now          time.Time
	paused       bool
	orders       []*modelOrder
	queue        []string
	// wins has the order that each buyer's newest entry became.
	wins map[string]*modelOrder
}

type modelOrder struct {
	buyer, key string
	status     domain.OrderStatus
	heldUntil  time.Time
	payments   map[string]*modelPayment
}

type modelPayment struct {
	outcome domain.Code
	status  domain.PaymentStatus
}

// live counts one buyer's live orders, or with "" everyone's.
func (m *model) live(buyer string) (n int) {
	for _, o := range m.orders {
		holds := o.status == domain.Pending || o.status == domain.Confirmed || o.status == domain.Redeemed
		if holds && (buyer == "" || o.buyer == buyer) {
			n++
		}
	}
	return n
}

func (m *model) remaining() int { return m.stock - m.live("") }

func (m *model) refusal(buyer string) domain.Code {
	switch {
	case m.paused:
		return domain.Paused
	case m.live(buyer) >= m.limit:
		return domain.LimitReached
	case m.remaining() == 0 || len(m.queue) > 0:
		return domain.SoldOut
	}
	return won
}

func (m *model) sell(buyer, key string) {
	m.orders = append(m.orders, &modelOrder{buyer, key, domain.Pending, m.now.Add(hold), map[string]*modelPayment{}})
}

func (m *model) buy(buyer, key string) domain.Code {
	if slices.ContainsFunc(m.orders, func(o *modelOrder) bool { return o.buyer == buyer && o.key == key }) {
		return won
	}
	refusal := m.refusal(buyer)
	if refusal == won {
		m.sell(buyer, key)
	}
	return refusal
}

func (m *model) pay(o *modelOrder, reference string, inFull bool) domain.Code {
	if first := o.payments[reference]; first != nil {
		return first.outcome
	}
	p := &modelPayment{status: domain.RefundDue}
	switch o.payments[reference] = p; {
	case o.status == domain.Cancelled:
		p.outcome = domain.PaymentTooLate
	case o.status == domain.Confirmed || o.status == domain.Redeemed:
		p.outcome = domain.AlreadyPaid
	case !inFull:
		p.outcome = domain.AmountMismatch
	case o.status == domain.Expired && m.refusal(o.buyer) != won:
		p.outcome = domain.PaymentTooLate
	default:
		o.status, p.status = domain.Confirmed, domain.Accepted
	}
	return p.outcome
}

func (m *model) cancel(o *modelOrder, byStaff bool) domain.Code {
	if o.status != domain.Pending && (o.status != domain.Confirmed || !byStaff) {
		return domain.InvalidState
	}
	o.status = domain.Cancelled
	for _, p := range o.payments {
		if p.status == domain.Accepted {
			p.status = domain.RefundDue
		}
	}
	return won
}

func (m *model) refund(o *modelOrder, reference string) domain.Code {
	switch p := o.payments[reference]; {
	case p == nil:
		return domain.NotFound
	case p.status != domain.RefundDue:
		return domain.InvalidState
	default:
		p.status = domain.Refunded
		return won
	}
}

func (m *model) redeem(o *modelOrder) domain.Code {
	switch o.status {
	case domain.Confirmed:
		o.status = domain.Redeemed
		return won
	case domain.Redeemed:
		return domain.AlreadyRedeemed
	}
	return domain.InvalidState
}

func (m *model) adjust(delta int) domain.Code {
	if m.remaining()+delta < 0 {
		return domain.InvalidInput
	}
	m.stock += delta
	return won
}

func (m *model) join(buyer string) domain.Code {
	if slices.Contains(m.queue, buyer) {
		return won
	}
	switch refusal, win := m.refusal(buyer), m.wins[buyer]; {
	case refusal == domain.SoldOut:
		m.queue = append(m.queue, buyer)
		delete(m.wins, buyer)
		return won
	case win != nil && win.status.Live():
		return won
	case refusal == won:
		return domain.InvalidState
	default:
		return refusal
	}
}

func (m *model) sweep() {
	for _, o := range m.orders {
		if o.status == domain.Pending && !m.now.Before(o.heldUntil) {
			o.status = domain.Expired
		}
	}
	for ; !m.paused && m.remaining() > 0 && len(m.queue) > 0; m.queue = m.queue[1:] {
		if m.live(m.queue[0]) < m.limit {
			m.sell(m.queue[0], "")
			m.wins[m.queue[0]] = m.orders[len(m.orders)-1]
		}
	}
}

func (o *modelOrder) refundDue() bool {
	for _, p := range o.payments {
		if p.status == domain.RefundDue {
			return true
		}
	}
	return false
}
