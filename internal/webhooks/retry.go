package webhooks

import (
	"math/rand/v2"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// retryPeriod runs from the event to its last attempt.
const retryPeriod = 72 * time.Hour

// retryDelays follow the first failure, the second and so on. The last repeats.
var retryDelays = []time.Duration{
	2 * time.Second, 10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour,
}

// settle changes a delivery to what it is after an attempt.
func settle(d *ent.Delivery, got answer, now time.Time) {
	d.Attempts++
	d.LastAttemptAt, d.NextAttemptAt = &now, nil
	d.Response, d.ResponseStatus = &got.text, nil
	if got.status != 0 {
		d.ResponseStatus = &got.status
	}
	switch left := d.CreatedAt.Add(retryPeriod).Sub(now); {
	case got.accepted():
		d.Status = domain.DeliveryDelivered
	case left <= 0:
		d.Status = domain.DeliveryFailed
	default:
		delay := retryDelays[min(d.Attempts, len(retryDelays))-1]
		delay += rand.N(delay / 10) // What failed together should not come back together.
		d.NextAttemptAt = new(domain.Instant(now.Add(min(delay, left))))
	}
}

const (
	// downAfterFailures is how many attempts in a row must fail before a receiver counts as down.
	downAfterFailures = 32
	firstRest         = time.Second
	longestRest       = 5 * time.Second
)

// health tells a receiver that is down from one that fails now and then. Trying a whole backlog on the first would
// cost two writes for each delivery, and use up its quick retries.
type health struct {
	failures     int
	failingSince time.Time
	rest         time.Duration
}

func (h *health) note(accepted bool, now time.Time) {
	if accepted {
		*h = health{}
	} else if h.failures++; h.failures == 1 {
		h.failingSince = now
	}
}

func (h *health) down() bool { return h.failures >= downAfterFailures }

// nextRest is how long to leave a receiver that is down alone.
func (h *health) nextRest() time.Duration {
	h.rest = min(max(firstRest, 2*h.rest), longestRest)
	return h.rest
}
