package outbox

import (
	"math/rand/v2"
	"strings"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

const (
	// retryPeriod runs from when a message is stored to its last attempt.
	retryPeriod     = 72 * time.Hour
	keptAnswerBytes = 1024
)

// retryDelays follow the first failure, the second and so on. The last repeats.
var retryDelays = []time.Duration{
	2 * time.Second, 10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute,
	2 * time.Hour, 5 * time.Hour, 10 * time.Hour,
}

// applyResult changes a message's row to what it is after an attempt.
func applyResult(row *ent.Delivery, result Result, now time.Time) {
	row.Attempts++
	row.LastAttemptAt, row.NextAttemptAt = &now, nil
	row.Response, row.ResponseStatus = new(storable(result.Text)), nil
	if result.Status != 0 {
		row.ResponseStatus = &result.Status
	}
	switch left := row.CreatedAt.Add(retryPeriod).Sub(now); {
	case result.Accepted:
		row.Status = domain.DeliveryDelivered
	case result.GiveUp, left <= 0:
		row.Status = domain.DeliveryFailed
	default:
		delay := retryDelays[min(row.Attempts, len(retryDelays))-1]
		delay += rand.N(delay / 10) // Messages that failed together should not all be retried at the same moment.
		row.NextAttemptAt = new(domain.Instant(now.Add(min(delay, left))))
	}
}

// storable cuts text short, and leaves out the bytes that a database refuses.
func storable(text string) string {
	short := strings.Clone(text[:min(len(text), keptAnswerBytes)])
	return strings.ReplaceAll(strings.ToValidUTF8(short, ""), "\x00", "")
}

const (
	// downAfterFailures is how many attempts in a row must fail before a destination counts as down.
	downAfterFailures = 32
	firstPause        = time.Second
	longestPause      = 5 * time.Second
)

// health tells a destination that is down from one that fails now and then. Trying a whole backlog on one that is
// down would cost two writes for each message, and use up its quick retries.
type health struct {
	failures     int
	failingSince time.Time
	pause        time.Duration
}

func (h *health) note(accepted bool, now time.Time) {
	if accepted {
		*h = health{}
		return
	}
	if h.failures == 0 {
		h.failingSince = now
	}
	h.failures++
}

func (h *health) down() bool { return h.failures >= downAfterFailures }

// nextPause is how long to wait before probing a destination that is down again.
func (h *health) nextPause() time.Duration {
	h.pause = min(max(firstPause, 2*h.pause), longestPause)
	return h.pause
}
