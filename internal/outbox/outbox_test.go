package outbox

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

// Pacing, probing and pruning are tested in internal/webhooks, against real receivers.

// eachOutbox gives a test an Outbox, and the time that its clock shows.
func eachOutbox(t *testing.T, test func(t *testing.T, o *Outbox, now *time.Time)) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		now := time.Now()
		test(t, New(Config{
			DB: db, Clock: func() time.Time { return now }, Log: slog.New(slog.DiscardHandler), InRush: func() bool { return false },
		}), &now)
	})
}

func add(t *testing.T, o *Outbox, queueID int64, body string) {
	require.NoError(t, o.DB.Tx(t.Context(), func(tx *ent.Tx) error {
		return Add(t.Context(), o.DB, tx, &Message{Queue: queueID, ID: body, Kind: "letter", Body: body, At: o.Clock.Now()})
	}))
}

func queueOf(id int64, send Sender) Queue {
	return Queue{ID: id, Workers: 2, Prepare: func(context.Context, *ent.Tx) (Sender, error) { return send, nil }}
}

func TestABuiltInQueueSendsItsOwnMessagesAndRecordsThemAtAStop(t *testing.T) {
	eachOutbox(t, func(t *testing.T, o *Outbox, _ *time.Time) {
		add(t, o, -2, "theirs")
		add(t, o, -1, "ours")
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		o.Deliver(ctx, queueOf(-1, func(_ context.Context, message *ent.Delivery) Result {
			stop()
			return Result{Accepted: true, Text: "got " + message.Body}
		}))

		assert.Equal(t, "got ours", *o.DB.Delivery.Query().Where(InQueue(-1, domain.DeliveryDelivered)).OnlyX(t.Context()).Response)
		assert.Zero(t, o.DB.Delivery.Query().Where(InQueue(-2, domain.DeliveryPending)).OnlyX(t.Context()).Attempts)
	})
}

func TestAFrozenServersClaimPassesToAnotherAndItsLateResultIsIgnored(t *testing.T) {
	eachOutbox(t, func(t *testing.T, o *Outbox, now *time.Time) {
		ctx := t.Context()
		answering := func(result Result) *dispatcher {
			return o.newDispatcher(queueOf(-1, func(context.Context, *ent.Delivery) Result { return result }))
		}
		finish := func(d *dispatcher) {
			require.Len(t, d.waiting, 1)
			j := <-d.waiting
			d.attempt(ctx, j)
			d.finished <- j
			require.NoError(t, d.pass(ctx))
		}
		frozen, other := answering(Result{Status: 500}), answering(Result{Accepted: true})
		add(t, o, -1, "hello")
		require.NoError(t, frozen.pass(ctx))
		due, err := other.anyDue(ctx)
		require.NoError(t, err)
		assert.False(t, due)

		*now = now.Add(lease)
		require.NoError(t, other.pass(ctx))
		finish(other)
		finish(frozen)
		assert.Equal(t, domain.DeliveryDelivered, o.DB.Delivery.Query().OnlyX(ctx).Status)
	})
}
