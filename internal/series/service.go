// Package series keeps series of campaigns, and opens their waves on a schedule.
//
// Whatever changes a series, its schedule or its waves locks the series' row first, and campaigns after it.
// calendar.go says when waves open, advance.go makes them, and carry.go finds the units to move between them.
package series

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"doorbuster/ent"
	seriesrow "doorbuster/ent/series"
	"doorbuster/internal/audit"
	"doorbuster/internal/catalog"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/sales"
	"doorbuster/internal/store/database"
)

// scheduler is who the audit log names for what a schedule does by itself.
var scheduler = domain.Caller{Kind: domain.SystemCaller, Name: "schedule", Role: domain.Owner}

var readLimits = coalesce.Limits{Size: 2000, Timeout: 2500 * time.Millisecond, Linger: time.Millisecond}

// Config is what a Service needs.
type Config struct {
	DB      *database.DB
	Catalog *catalog.Service
	Sales   *sales.Service
	Clock   domain.Clock
	Log     *slog.Logger
}

// Service edits series and runs their schedules.
type Service struct {
	Config
	wake chan struct{}

	// A crowd that scans one QR code shares these reads.
	byID    *coalesce.Group[int64, *ent.Series]
	bySlug  *coalesce.Group[string, *ent.Series]
	current *coalesce.Group[int64, *ent.Campaign]
}

// New makes a Service.
func New(cfg Config) *Service {
	s := &Service{Config: cfg, wake: make(chan struct{}, 1)}
	s.byID = coalesce.ByKey(readLimits, s.readByID)
	s.bySlug = coalesce.ByKey(readLimits, s.readBySlug)
	s.current = coalesce.ByKey(readLimits, s.readCurrent)
	return s
}

// edit is one transaction's work on one series, whose row it holds.
type edit struct {
	*Service
	tx      *ent.Tx
	catalog *catalog.Service
	who     domain.Caller
	now     time.Time
	series  *ent.Series
	// touched are the vouchers that it changed.
	touched []int64
	// missed are the openings to log once it has committed.
	missed []time.Time
}

func (s *Service) transact(ctx context.Context, who domain.Caller, work func(*edit) error) (*ent.Series, error) {
	e := &edit{Service: s, who: who}
	err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
		e.tx, e.now = tx, s.Clock.Now()
		e.catalog = s.Catalog.In(tx, func(ids ...int64) { e.touched = append(e.touched, ids...) })
		return work(e)
	})
	if err == nil || errors.Is(err, database.ErrCommitUnknown) {
		s.Sales.Changed(e.touched...)
	}
	if err != nil {
		return nil, err
	}
	for _, at := range e.missed {
		s.Log.WarnContext(ctx, "a wave was missed, since no server ran while it was on", "series", e.series.Slug, "opensAt", at)
	}
	return e.series, nil
}

// change is transact with a series locked. Field is the argument that named it.
func (s *Service) change(
	ctx context.Context, who domain.Caller, field string, id int64, work func(*edit) error,
) (*ent.Series, error) {
	return s.transact(ctx, who, func(e *edit) (err error) {
		query := e.tx.Series.Query().Where(seriesrow.ID(id))
		query.Modify(s.DB.Lock)
		if e.series, err = query.Only(ctx); ent.IsNotFound(err) {
			return domain.Missing(field, "series.noSeries")
		} else if err != nil {
			return err
		}
		e.now = s.Clock.Now() // A wave may have opened during the wait for the lock.
		return work(e)
	})
}

func (e *edit) audit(ctx context.Context, verb string, changes audit.Changes) error {
	entry := audit.Entry{Subject: "series", Verb: verb, ID: e.series.ID, Name: e.series.Name, Changes: changes}
	return audit.Record(ctx, e.tx, e.who, e.now, entry)
}
