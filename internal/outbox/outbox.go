// Package outbox does the work that a transaction causes outside the database, such as posting a webhook.
//
// Add stores a message in that transaction, so that it is sent only if the change commits, and is not lost in a
// crash. Every server calls Deliver for the message's queue. One of them claims the message and sends it, and it is
// retried until it is accepted or three days have passed. So messages arrive at least once, and in no fixed order.
//
// Messages are the rows of the deliveries table, whose webhook_id column names the queue. Each webhook receiver has
// the queue with its own ID. IDs below zero are free for built-in queues.
package outbox

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/sync/semaphore"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// maxWriters is how many database connections the outbox may hold for writing. The rest are left for staff.
const maxWriters = 2

// Config is what an Outbox needs.
type Config struct {
	DB    *database.DB
	Clock domain.Clock
	Log   *slog.Logger
	// InRush reports whether many buyers are waiting on this server.
	InRush func() bool
}

// Outbox delivers stored messages. A server has one, for all its queues.
type Outbox struct {
	Config

	writers *semaphore.Weighted
}

// New makes an Outbox.
func New(cfg Config) *Outbox {
	return &Outbox{Config: cfg, writers: semaphore.NewWeighted(maxWriters)}
}

// Queue says how the messages for one destination are sent. Queues share no workers, so a slow destination holds up
// only itself.
type Queue struct {
	ID int64
	// Name is for the log.
	Name string
	// Workers is how many messages one server sends at a time.
	Workers int
	// Urgent messages do not wait during a rush.
	Urgent bool
	// Prepare gives the Sender for the messages that tx is about to claim, so that a changed address or secret counts
	// at once on every server. If it gives nil, nothing is claimed.
	Prepare func(ctx context.Context, tx *ent.Tx) (Sender, error)
	// Report, if set, is told of the latest attempts, in the transaction that records them.
	Report func(ctx context.Context, tx *ent.Tx, attempts Attempts) error
}

// Sender makes one attempt. It must return when ctx ends, and within SendTimeout, or its lease runs out and the
// message is sent twice.
type Sender func(ctx context.Context, message *ent.Delivery) Result

// Result is what came of one attempt.
type Result struct {
	Accepted bool
	// GiveUp fails the message for good, for a reason of its own: the destination does not count as down.
	GiveUp bool
	// Status is the destination's own code, such as an HTTP status, or 0 if it did not answer.
	Status int
	// Text is the answer, or why there was none. Its start is kept.
	Text string
}

// Attempts sums up the attempts that are recorded together.
type Attempts struct {
	AnyAccepted bool
	// LastFailed is the message of the last attempt that failed, or nil.
	LastFailed *ent.Delivery
}

// Message is something to send.
type Message struct {
	Queue int64
	// ID is the same at every attempt, so that the destination can drop repeats.
	ID string
	// Kind tells the Sender what Body holds.
	Kind, Body string
	// At is when the message is first due. Its three days count from then.
	At time.Time
}

var newRows = database.Table[*Message]{Name: delivery.Table, Columns: []database.Column[*Message]{
	{Name: delivery.FieldMessageID, Cell: func(m *Message) any { return &m.ID }},
	{Name: delivery.FieldWebhookID, Cell: func(m *Message) any { return &m.Queue }},
	{Name: delivery.FieldEvent, Cell: func(m *Message) any { return &m.Kind }},
	{Name: delivery.FieldBody, Cell: func(m *Message) any { return &m.Body }},
	{Name: delivery.FieldCreatedAt, Cell: func(m *Message) any { return &m.At }},
	{Name: delivery.FieldNextAttemptAt, Cell: func(m *Message) any { return &m.At }},
	{Name: delivery.FieldStatus, Cell: constant(string(domain.DeliveryPending))},
	{Name: delivery.FieldAttempts, Cell: constant(0)},
}}

func constant[T any](value T) func(*Message) any { return func(*Message) any { return &value } }

// Add stores messages with one statement, however many there are.
func Add(ctx context.Context, db *database.DB, tx *ent.Tx, messages ...*Message) error {
	for _, m := range messages {
		m.At = domain.Instant(m.At)
	}
	_, err := newRows.Insert(ctx, db, tx, messages)
	return err
}

// AddOne is Add for a caller who needs the stored row.
func AddOne(ctx context.Context, tx *ent.Tx, m Message) (*ent.Delivery, error) {
	at := domain.Instant(m.At)
	return tx.Delivery.Create().SetWebhookID(m.Queue).SetMessageID(m.ID).SetEvent(m.Kind).SetBody(m.Body).
		SetStatus(domain.DeliveryPending).SetAttempts(0).SetCreatedAt(at).SetNextAttemptAt(at).Save(ctx)
}

// write runs a transaction on one of the outbox's few connections.
func (o *Outbox) write(ctx context.Context, work func(tx *ent.Tx) error) error {
	if err := o.writers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer o.writers.Release(1)
	return o.DB.Tx(ctx, work)
}
