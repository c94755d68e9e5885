package outbox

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
	for applyResult(d, Result{Status: 500}, now); d.Status == domain.DeliveryPending; applyResult(d, Result{Status: 500}, now) {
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
