package apptest

import (
	"net/http"
	"sync"
	"time"

	"doorbuster/internal/domain"
)

const (
	// stallLength is well under the server's shortest time limit, which is a second.
	stallLength  = 500 * time.Millisecond
	beatInterval = 50 * time.Millisecond
	maxResends   = 3
)

// pulse notices when this process was kept from running, as happens on a shared machine.
type pulse struct {
	mu                 sync.Mutex
	lastBeat, stallEnd time.Time
}

var processPulse = sync.OnceValue(func() *pulse {
	p := &pulse{lastBeat: time.Now()}
	go func() {
		for range time.Tick(beatInterval) {
			p.beat()
		}
	}()
	return p
})

// beat gives the time at which the latest stall ended.
func (p *pulse) beat() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Sub(p.lastBeat) > stallLength {
		p.stallEnd = now
	}
	p.lastBeat = now
	return p.stallEnd
}

// despiteStalls sends a request again if it was answered UNAVAILABLE and the process stalled meanwhile: the server
// is right to give up then. Without a stall the answer stands, so that a server that is slow by itself fails the test.
func (p *pulse) despiteStalls(send func() *Answer) *Answer {
	for resends := 0; ; resends++ {
		start := time.Now()
		answer := send()
		unavailable := answer.Code() == domain.Unavailable || answer.Status == http.StatusServiceUnavailable
		if !unavailable || resends == maxResends || !p.beat().After(start) {
			return answer
		}
	}
}
