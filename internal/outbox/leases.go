package outbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/ent/predicate"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// A server claims a row by moving its next attempt to the end of a lease, so the rows of a server that dies come due
// again by themselves.
const (
	lease = 20 * time.Second
	// SendTimeout is the longest that one attempt may take.
	SendTimeout = 15 * time.Second
	// startWithin leaves time in the lease for the attempt and for recording its result.
	startWithin = 3 * time.Second
)

// job is a claimed message. An attempt writes its result into row; recording an unchanged row gives it back untried.
type job struct {
	row      *ent.Delivery
	send     Sender
	leaseEnd time.Time
	startBy  time.Time
	tried    bool
	// settled is set once the message is accepted, or given up on by its Sender.
	settled bool
}

func (j *job) accepted() bool { return j.row.Status == domain.DeliveryDelivered }

var jobID = database.Column[*job]{Name: delivery.FieldID, Cell: func(j *job) any { return &j.row.ID }}

var leaseColumns = database.Table[*job]{Name: delivery.Table, Columns: []database.Column[*job]{
	jobID,
	{Name: delivery.FieldNextAttemptAt, Cell: func(j *job) any { return &j.leaseEnd }},
}}

var resultColumns = database.Table[*job]{Name: delivery.Table, Columns: []database.Column[*job]{
	jobID,
	{Name: delivery.FieldStatus, Cell: func(j *job) any { return (*string)(&j.row.Status) }},
	{Name: delivery.FieldAttempts, Cell: func(j *job) any { return &j.row.Attempts }},
	{Name: delivery.FieldLastAttemptAt, Cell: func(j *job) any { return j.row.LastAttemptAt }},
	{Name: delivery.FieldNextAttemptAt, Cell: func(j *job) any { return j.row.NextAttemptAt }},
	{Name: delivery.FieldResponseStatus, Cell: func(j *job) any { return j.row.ResponseStatus }},
	{Name: delivery.FieldResponse, Cell: func(j *job) any { return j.row.Response }},
}}

var (
	oldestFirst = ent.Asc(delivery.FieldNextAttemptAt)
	newestFirst = ent.Desc(delivery.FieldNextAttemptAt)
)

func (d *dispatcher) dueBy(at time.Time) predicate.Delivery {
	return delivery.And(delivery.WebhookID(d.queue.ID), delivery.NextAttemptAtLTE(at))
}

// anyDue spares an idle queue a write transaction.
func (d *dispatcher) anyDue(ctx context.Context) (bool, error) {
	return d.DB.Delivery.Query().Where(d.dueBy(d.claimCutoff())).Order(oldestFirst).Exist(ctx)
}

// lockDue selects up to n messages that were due by some time, and that no other server is claiming.
func (d *dispatcher) lockDue(tx *ent.Tx, by time.Time, n int, order delivery.OrderOption) *ent.DeliveryQuery {
	query := tx.Delivery.Query().Where(d.dueBy(by)).Order(order).Limit(n)
	query.Modify(d.DB.LockSkippingBusy)
	return query
}

// claim leases up to n messages.
func (d *dispatcher) claim(ctx context.Context, tx *ent.Tx, n int, order delivery.OrderOption) ([]*job, error) {
	send, err := d.queue.Prepare(ctx, tx)
	if err != nil || send == nil {
		return nil, err
	}
	leaseEnd, startBy := d.Clock.Now().Add(lease), time.Now().Add(startWithin)
	rows, err := d.lockDue(tx, d.claimCutoff(), n, order).All(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b *ent.Delivery) int { return cmp.Compare(a.ID, b.ID) })
	jobs := make([]*job, len(rows))
	for i, row := range rows {
		jobs[i] = &job{row: row, send: send, leaseEnd: leaseEnd, startBy: startBy}
	}
	return jobs, leaseColumns.Update(ctx, d.DB, tx, jobs)
}

// record stores the results of finished jobs, and tells the queue's owner of them.
func (d *dispatcher) record(ctx context.Context, tx *ent.Tx, jobs []*job) error {
	if len(jobs) == 0 {
		return nil
	}
	jobs, err := d.stillLeased(ctx, tx, jobs)
	if err != nil {
		return err
	}
	if err := resultColumns.Update(ctx, d.DB, tx, jobs); err != nil {
		return err
	}
	var attempts Attempts
	for _, j := range jobs {
		if j.accepted() {
			attempts.AnyAccepted = true
		} else if j.tried {
			attempts.LastFailed = j.row
		}
	}
	if d.queue.Report == nil || attempts == (Attempts{}) {
		return nil
	}
	return d.queue.Report(ctx, tx, attempts)
}

// stillLeased locks the jobs' rows, and leaves out those that have since been claimed again, resent or deleted.
func (d *dispatcher) stillLeased(ctx context.Context, tx *ent.Tx, jobs []*job) ([]*job, error) {
	ids := make([]int64, len(jobs))
	for i, j := range jobs {
		ids[i] = j.row.ID
	}
	query := tx.Delivery.Query().Where(database.In(delivery.FieldID, ids)).Order(delivery.ByID())
	rows, err := query.Select(delivery.FieldNextAttemptAt).Modify(d.DB.Lock).All(ctx)
	if err != nil {
		return nil, err
	}
	leaseEnds := make(map[int64]time.Time, len(rows))
	for _, row := range rows {
		if row.NextAttemptAt != nil {
			leaseEnds[row.ID] = *row.NextAttemptAt
		}
	}
	var leased []*job
	for _, j := range jobs {
		if leaseEnds[j.row.ID].Equal(j.leaseEnd) {
			leased = append(leased, j)
			delete(leaseEnds, j.row.ID) // A row that this server claimed twice is written once.
		}
	}
	return leased, nil
}

// failOverdue fails a chunk of the messages that have waited the whole retry period for their turn.
func (d *dispatcher) failOverdue(ctx context.Context, tx *ent.Tx) error {
	ids, err := d.lockDue(tx, d.Clock.Now().Add(-retryPeriod), chunkRows, oldestFirst).IDs(ctx)
	if err != nil || len(ids) == 0 {
		return err
	}
	return tx.Delivery.Update().Where(database.In(delivery.FieldID, ids)).
		SetStatus(domain.DeliveryFailed).ClearNextAttemptAt().
		ClearResponseStatus().SetResponse("given up: the receiver was down while this waited for three days").Exec(ctx)
}
