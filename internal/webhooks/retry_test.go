package webhooks

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

func TestRetriesBackOffForThreeDays(t *testing.T) {
	start := time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC)
	d, now := &ent.Delivery{Status: domain.DeliveryPending, CreatedAt: start}, start
	var waits []time.Duration
	for settle(d, answer{status: 500}, now); d.Status == domain.DeliveryPending; settle(d, answer{status: 500}, now) {
		waits, now = append(waits, d.NextAttemptAt.Sub(now)), *d.NextAttemptAt
		require.Less(t, len(waits), 20)
	}
	assert.Equal(t, domain.DeliveryFailed, d.Status)
	assert.Nil(t, d.NextAttemptAt)
	assert.Equal(t, 72*time.Hour, now.Sub(start))
	for i, least := range []time.Duration{
		2 * time.Second, 10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 10 * time.Hour,
	} {
		assert.WithinRange(t, start.Add(waits[i]), start.Add(least), start.Add(least*11/10), "wait %d", i)
	}
}

func TestOnlyA2xxAnswerDelivers(t *testing.T) {
	for status, want := range map[int]bool{0: false, 101: false, 200: true, 204: true, 299: true, 302: false, 404: false, 410: false, 503: false} {
		d := &ent.Delivery{Status: domain.DeliveryPending, CreatedAt: time.Now()}
		settle(d, answer{status: status}, time.Now())
		assert.Equal(t, want, d.Status == domain.DeliveryDelivered, status)
		assert.Equal(t, want, d.NextAttemptAt == nil, status)
	}
}
