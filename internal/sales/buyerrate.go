package sales

import (
	"sync"
	"time"
)

// DefaultBuyerRate is how many requests a second one buyer may send to one server, besides those that buy something.
const DefaultBuyerRate = 100

const floodWindow = 2 * time.Second

// buyerRateLimit counts each buyer's requests in fixed windows. It is in memory, since a flood must cost less to turn
// away than to serve.
type buyerRateLimit struct {
	budget int

	mu     sync.Mutex
	opened time.Time
	counts map[string]int
}

func newBuyerRateLimit(perSecond int) *buyerRateLimit {
	return &buyerRateLimit{budget: perSecond * int(floodWindow/time.Second)}
}

func (g *buyerRateLimit) allow(buyerID string, now time.Time) bool {
	if g.budget == 0 {
		return true
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if now.Sub(g.opened) >= floodWindow {
		g.opened, g.counts = now, make(map[string]int, len(g.counts))
	}
	count := g.counts[buyerID]
	if count < g.budget {
		g.counts[buyerID] = count + 1
	}
	return count < g.budget
}

// forgive takes back a request that bought something, so that a high limit can be reached at any speed.
func (g *buyerRateLimit) forgive(buyerID string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if count := g.counts[buyerID]; count > 1 {
		g.counts[buyerID] = count - 1
	} else {
		delete(g.counts, buyerID)
	}
}
