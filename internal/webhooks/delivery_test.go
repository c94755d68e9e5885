package webhooks

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/webhooktest"
)

var accept = webhooktest.Status(http.StatusNoContent, "")

func TestARolledBackTransactionLeavesNoEvent(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		r.receiver()
		failure := errors.New("a later statement failed")
		require.ErrorIs(t, r.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			require.NoError(t, Store(t.Context(), r.DB, tx, r.events(3)))
			require.Equal(t, 3, tx.Delivery.Query().CountX(t.Context()))
			return failure
		}), failure)
		assert.Zero(t, r.DB.Delivery.Query().CountX(t.Context()))
	})
}

func TestTheRetryAfterATimeoutHasTheSameID(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		r.requestTimeout = time.Second
		to := r.receiver()
		to.Answer(webhooktest.Hang)
		r.store(1)
		r.run(r.Service)

		d := r.attempted(to, 1)
		assert.Equal(t, "no answer within 1s", *d.Response)
		assert.True(t, d.NextAttemptAt.After(r.Clock.Now()))
		to.Await(1)
		to.Answer(accept)
		r.advance(3 * time.Second)

		got := to.Await(2)
		assert.Equal(t, []string{d.MessageID, d.MessageID}, []string{got[0].ID, got[1].ID})
		assert.Equal(t, got[0].Body, got[1].Body)
		assert.True(t, got[1].SignedWith(to.row.Secret))
	})
}

func TestSlowAndDeadReceiversDelayNoOther(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		const n = 200
		r.requestTimeout = time.Hour // Whatever waited for the slow one would outwait the test.
		stop := r.run(r.Service)
		slow, dead, good := r.receiver(), r.receiver(), r.receiver()
		slow.Answer(webhooktest.Hang)
		dead.Answer(webhooktest.HangUp)
		r.store(n)
		slow.Await(maxRequests)
		r.store(n)

		r.untilDelivered(good, 2*n)
		assert.Len(t, slow.Messages(), maxRequests)
		backlog, err := r.Backlog(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 4*n, backlog)

		// A stop gives back what it cuts off, as if it had not been tried.
		stop()
		untried := delivery.And(delivery.WebhookID(slow.row.ID), delivery.NextAttemptAtLTE(r.Clock.Now()), delivery.Attempts(0))
		assert.Equal(t, 2*n, r.DB.Delivery.Query().Where(untried).CountX(t.Context()))
	})
}

func TestDeliveriesWaitFiveSecondsDuringARush(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		to := r.receiver()
		r.inRush.Store(true)
		r.store(1)
		r.advance(time.Second)
		r.store(2)
		r.advance(4 * time.Second)
		stop := r.run(r.Service)
		r.untilDelivered(to, 1)
		stop()
		assert.Len(t, to.Messages(), 1)

		r.run(r.Service)
		r.inRush.Store(false)
		r.untilDelivered(to, 3)
	})
}

func TestTwoServersSendEachEventOnce(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		const n = 600
		to := r.receiver()
		r.store(n)
		stopOne, stopTwo := r.run(r.Service), r.run(New(r.Config))
		r.untilDelivered(to, n)
		stopOne()
		stopTwo()
		assert.Len(t, to.Messages(), n)
		assert.Equal(t, n, distinctIDs(to.Messages()))
	})
}

func TestAReceiverThatIsDownIsOnlyProbedAndThenCatchesUp(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		const n = 500
		to := r.receiver()
		to.Answer(webhooktest.Status(http.StatusServiceUnavailable, "deploying"))
		r.store(n)
		r.advance(time.Second)
		test, err := r.SendTest(t.Context(), domain.System(), to.row.ID)
		require.NoError(t, err)
		r.run(r.Service)

		r.until("the test event has passed the backlog", func() bool { return r.DB.Delivery.GetX(t.Context(), test.ID).Attempts == 1 })
		assert.Less(t, len(to.Messages()), n/2)

		to.Answer(accept)
		r.until("all are delivered", func() bool {
			r.advance(time.Millisecond * 100)
			return r.count(to, domain.DeliveryDelivered) == n+1
		})
	})
}

func TestADeadReceiversBacklogFailsAfterThreeDaysAndCanBeResent(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		const n = 300
		to := r.receiver()
		to.Answer(webhooktest.Status(http.StatusBadGateway, ""))
		r.store(n)
		r.run(r.Service)
		first := r.attempted(to, 1)
		r.advance(73 * time.Hour)
		r.until("all have failed", func() bool { return r.count(to, domain.DeliveryFailed) == n })

		to.Answer(accept)
		_, err := r.Resend(t.Context(), domain.System(), first.ID)
		require.NoError(t, err)
		r.untilDelivered(to, 1)
	})
}

func TestPruningTakesOldAndOrphanedDeliveriesOnly(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		const day, chunkRows = 24 * time.Hour, 1000
		ctx := t.Context()
		delivered, failed, pending, deleted := r.receiver(), r.receiver(), r.receiver(), r.receiver()
		r.store(chunkRows + 1)
		r.advance(day)
		r.store(2)
		for to, status := range map[target]domain.DeliveryStatus{delivered: domain.DeliveryDelivered, failed: domain.DeliveryFailed} {
			require.NoError(t, r.DB.Tx(ctx, func(tx *ent.Tx) error {
				return tx.Delivery.Update().Where(delivery.WebhookID(to.row.ID)).SetStatus(status).ClearNextAttemptAt().Exec(ctx)
			}))
		}
		require.NoError(t, r.Delete(ctx, domain.System(), deleted.row.ID))

		const all = chunkRows + 3
		for _, step := range []struct {
			wait              time.Duration
			delivered, failed int
		}{{6 * day, all, all}, {time.Second, 2, all}, {23 * day, 0, 2}, {day, 0, 0}} {
			r.advance(step.wait)
			require.NoError(t, r.prune(ctx))
			assert.Equal(t, step.delivered, r.count(delivered, domain.DeliveryDelivered))
			assert.Equal(t, step.failed, r.count(failed, domain.DeliveryFailed))
			assert.Equal(t, all, r.count(pending, domain.DeliveryPending))
			assert.Zero(t, r.count(deleted, domain.DeliveryPending))
		}
	})
}
