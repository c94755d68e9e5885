package webhooks

import (
	"cmp"
	"context"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/ent/predicate"
	"doorbuster/ent/webhook"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// The deliveries table is the queue. A server claims a row by moving its next attempt to the end of a lease, so the
// rows of a server that dies come due again by themselves.
const (
	lease          = 20 * time.Second
	requestTimeout = 15 * time.Second
	// startWithin leaves time in the lease for the request and for recording its answer.
	startWithin = 3 * time.Second
)

// job is a claimed delivery. Its row becomes the result; left alone, it gives the delivery back untried.
type job struct {
	row      *ent.Delivery
	to       *ent.Webhook
	leaseEnd time.Time
	startBy  time.Time
	tried    bool
}

func (j *job) accepted() bool { return j.row.Status == domain.DeliveryDelivered }

var jobID = database.Column[*job]{Name: delivery.FieldID, Cell: func(j *job) any { return &j.row.ID }}

var leases = database.Table[*job]{Name: delivery.Table, Columns: []database.Column[*job]{
	jobID,
	{Name: delivery.FieldNextAttemptAt, Cell: func(j *job) any { return &j.leaseEnd }},
}}

var results = database.Table[*job]{Name: delivery.Table, Columns: []database.Column[*job]{
	jobID,
	{Name: delivery.FieldStatus, Cell: func(j *job) any { return (*string)(&j.row.Status) }},
	{Name: delivery.FieldAttempts, Cell: func(j *job) any { return &j.row.Attempts }},
	{Name: delivery.FieldLastAttemptAt, Cell: func(j *job) any { return j.row.LastAttemptAt }},
	{Name: delivery.FieldNextAttemptAt, Cell: func(j *job) any { return j.row.NextAttemptAt }},
	{Name: delivery.FieldResponseStatus, Cell: func(j *job) any { return j.row.ResponseStatus }},
	{Name: delivery.FieldResponse, Cell: func(j *job) any { return j.row.Response }},
}}

var (
	longestDue = ent.Asc(delivery.FieldNextAttemptAt)
	latestDue  = ent.Desc(delivery.FieldNextAttemptAt)
)

func dueBy(receiverID int64, at time.Time) predicate.Delivery {
	return delivery.And(delivery.WebhookID(receiverID), delivery.NextAttemptAtLTE(at))
}

// anyDue spares an idle receiver a write transaction.
func (s *Service) anyDue(ctx context.Context, receiverID int64, by time.Time) (bool, error) {
	return s.DB.Delivery.Query().Where(dueBy(receiverID, by)).Order(longestDue).Exist(ctx)
}

// claim leases up to n of a receiver's deliveries that were due by some time and that no other server is claiming.
func (s *Service) claim(ctx context.Context, tx *ent.Tx, receiverID int64, by time.Time, n int, order delivery.OrderOption) ([]*job, error) {
	if n <= 0 {
		return nil, nil
	}
	// Read with each claim, so that a new address or secret counts at once on every server.
	to, err := tx.Webhook.Query().Where(webhook.ID(receiverID)).First(ctx)
	if err != nil {
		return nil, ent.MaskNotFound(err)
	}
	now, startBy := s.Clock.Now(), time.Now().Add(startWithin)
	query := tx.Delivery.Query().Where(dueBy(receiverID, by)).Order(order).Limit(n)
	query.Modify(s.DB.LockSkippingBusy)
	rows, err := query.All(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b *ent.Delivery) int { return cmp.Compare(a.ID, b.ID) })
	jobs := make([]*job, len(rows))
	for i, row := range rows {
		jobs[i] = &job{row: row, to: to, leaseEnd: now.Add(lease), startBy: startBy}
	}
	return jobs, leases.Update(ctx, s.DB, tx, jobs)
}

// record stores the results of the jobs whose lease still stands. The others have been claimed again, resent or deleted.
func (s *Service) record(ctx context.Context, tx *ent.Tx, jobs []*job) error {
	if len(jobs) == 0 {
		return nil
	}
	ids := make([]int64, len(jobs))
	for i, j := range jobs {
		ids[i] = j.row.ID
	}
	query := tx.Delivery.Query().Where(database.In(delivery.FieldID, ids)).Order(delivery.ByID())
	rows, err := query.Select(delivery.FieldNextAttemptAt).Modify(s.DB.Lock).All(ctx)
	if err != nil {
		return err
	}
	leaseEnds := make(map[int64]time.Time, len(rows))
	for _, row := range rows {
		if row.NextAttemptAt != nil {
			leaseEnds[row.ID] = *row.NextAttemptAt
		}
	}
	var held []*job
	for _, j := range jobs {
		if leaseEnds[j.row.ID].Equal(j.leaseEnd) {
			held = append(held, j)
			delete(leaseEnds, j.row.ID) // A row that was claimed twice here is written once.
		}
	}
	return results.Update(ctx, s.DB, tx, held)
}

// abandon fails a chunk of the deliveries that have waited the whole retry period for their turn.
func (s *Service) abandon(ctx context.Context, tx *ent.Tx, receiverID int64) error {
	query := tx.Delivery.Query().Where(dueBy(receiverID, s.Clock.Now().Add(-retryPeriod))).Order(longestDue).Limit(chunkRows)
	query.Modify(s.DB.LockSkippingBusy)
	ids, err := query.IDs(ctx)
	if err != nil || len(ids) == 0 {
		return err
	}
	return tx.Delivery.Update().Where(database.In(delivery.FieldID, ids)).
		SetStatus(domain.DeliveryFailed).ClearNextAttemptAt().
		ClearResponseStatus().SetResponse("given up: the receiver was down while this waited for three days").Exec(ctx)
}
