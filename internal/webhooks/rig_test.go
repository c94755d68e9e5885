package webhooks

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/internal/domain"
	"doorbuster/internal/outbox"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/webhooktest"
)

// rig is a Service whose clock stands still, so that nothing is retried until a test moves it on.
type rig struct {
	*Service
	t      *testing.T
	micros atomic.Int64
	inRush atomic.Bool
}

func each(t *testing.T, test func(t *testing.T, r *rig)) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		r := &rig{t: t}
		r.micros.Store(time.Now().UnixMicro())
		clock := func() time.Time { return time.UnixMicro(r.micros.Load()) }
		log := slog.New(slog.DiscardHandler)
		box := outbox.New(outbox.Config{DB: db, Clock: clock, Log: log, InRush: r.inRush.Load})
		r.Service = New(Config{DB: db, Outbox: box, Clock: clock, Log: log, AllowPrivate: true})
		test(t, r)
	})
}

func (r *rig) advance(d time.Duration) { r.micros.Add(d.Microseconds()) }

// run delivers from a service until the test ends or stop is called.
func (r *rig) run(s *Service) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(r.t, s.Run(ctx)) })
	stop = func() {
		cancel()
		running.Wait()
	}
	r.t.Cleanup(stop)
	return stop
}

// target is a receiver of order.created, with its row.
type target struct {
	*webhooktest.Receiver
	row *ent.Webhook
}

func (r *rig) receiver() target {
	receiver := webhooktest.Start(r.t)
	row, err := r.Create(r.t.Context(), domain.System(), receiver.URL, []string{OrderCreated}, nil)
	require.NoError(r.t, err)
	return target{receiver, row}
}

// firstOrderID is the first whole number that a float64 cannot hold.
const firstOrderID = 9007199254740993

func (r *rig) events(n int) []Event {
	events := make([]Event, n)
	for i := range events {
		order := &ent.Order{ID: firstOrderID + int64(i), Currency: "USD"}
		events[i] = Event{Type: OrderCreated, At: r.Clock.Now(), Voucher: &ent.Voucher{ID: 1}, Order: order}
	}
	return events
}

func (r *rig) store(n int) {
	ctx := r.t.Context()
	require.NoError(r.t, r.DB.Tx(ctx, func(tx *ent.Tx) error { return Store(ctx, r.DB, tx, r.events(n)) }))
}

func (r *rig) count(to target, status domain.DeliveryStatus) int {
	return r.DB.Delivery.Query().Where(outbox.InQueue(to.row.ID, status)).CountX(r.t.Context())
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	for giveUp := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		require.True(r.t, time.Now().Before(giveUp), "gave up waiting until %s", what)
	}
}

func (r *rig) untilDelivered(to target, n int) {
	r.t.Helper()
	r.until("all are delivered", func() bool { return r.count(to, domain.DeliveryDelivered) == n })
}

// attempted waits until a receiver's oldest delivery has had n attempts.
func (r *rig) attempted(to target, n int) (d *ent.Delivery) {
	r.t.Helper()
	r.until("the attempt is recorded", func() bool {
		d = r.DB.Delivery.Query().Where(delivery.WebhookID(to.row.ID)).Order(delivery.ByID()).FirstX(r.t.Context())
		return d.Attempts >= n
	})
	return d
}

func distinctIDs(messages []webhooktest.Message) int {
	ids := map[string]bool{}
	for _, m := range messages {
		ids[m.ID] = true
	}
	return len(ids)
}
