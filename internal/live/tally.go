package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/tally"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// kindOrders is the tally of orders, kept in steps of three widths. Any other kind is the code of a refusal, and has
// one row, whose step is 0.
const kindOrders = "orders"

// refusalKinds are the codes that a purchase is refused with. Asking for them by name keeps a long sale's steps unread.
var refusalKinds = []string{
	string(domain.NotFound), string(domain.NotStarted), string(domain.Ended), string(domain.Paused),
	string(domain.NotInvited), string(domain.LimitReached), string(domain.DrawOnly), string(domain.SoldOut),
	string(domain.InProgress), string(domain.Busy), string(domain.InvalidInput), string(domain.InvalidState),
}

// The widths of a step, in seconds.
const (
	bySecond = 1
	byMinute = 60
	byHour   = 3600
)

// keepSeconds is how long every step of a second is kept. It must cover runningPoints.
const keepSeconds = 300

type step struct {
	campaignID int64
	kind       string
	seconds    int
	start      int64
}

type sum struct {
	step
	total int64
}

var tallies = database.Table[*sum]{Name: tally.Table, Columns: []database.Column[*sum]{
	{Name: tally.FieldCampaignID, Cell: func(s *sum) any { return &s.campaignID }},
	{Name: tally.FieldKind, Cell: func(s *sum) any { return &s.kind }},
	{Name: tally.FieldStepSeconds, Cell: func(s *sum) any { return &s.seconds }},
	{Name: tally.FieldUnixStart, Cell: func(s *sum) any { return &s.start }},
	{Name: tally.FieldTotal, Cell: func(s *sum) any { return &s.total }},
}}

const addToTotal = "ON CONFLICT (campaign_id, kind, step_seconds, unix_start) DO UPDATE SET total = tallies.total + excluded.total"

// counts is what this server has yet to store.
type counts struct {
	mu     sync.Mutex
	totals map[step]int64
	// selling holds the campaigns that have had orders here since they were last pruned.
	selling sync.Map
}

func (c *counts) add(at step, n int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.totals == nil {
		c.totals = map[step]int64{}
	}
	c.totals[at] += n
}

// take empties the counts. It sorts them, so that two servers lock the rows in one order.
func (c *counts) take() []*sum {
	c.mu.Lock()
	totals := c.totals
	c.totals = nil
	c.mu.Unlock()

	sums := make([]*sum, 0, len(totals))
	for at, total := range totals {
		sums = append(sums, &sum{at, total})
	}
	slices.SortFunc(sums, func(a, b *sum) int {
		return cmp.Or(cmp.Compare(a.campaignID, b.campaignID), cmp.Compare(a.kind, b.kind), a.seconds-b.seconds, cmp.Compare(a.start, b.start))
	})
	return sums
}

// CountOrders notes committed orders.
func (s *Service) CountOrders(campaignID int64, at time.Time, n int) {
	if n <= 0 {
		return
	}
	for _, seconds := range [...]int{bySecond, byMinute, byHour} {
		s.counts.add(step{campaignID, kindOrders, seconds, at.Unix() - at.Unix()%int64(seconds)}, int64(n))
	}
}

// CountRefusal notes a refused purchase. A failure of the whole request, such as an outage, is not a refusal.
func (s *Service) CountRefusal(campaignID int64, code domain.Code) {
	if campaignID != 0 && code != "" && code.IsRefusal() {
		s.counts.add(step{campaignID: campaignID, kind: string(code)}, 1)
	}
}

// flush adds this server's counts to those of all servers.
func (s *Service) flush(ctx context.Context) error {
	sums := s.counts.take()
	if len(sums) == 0 {
		return nil
	}
	err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
		_, err := tallies.Insert(ctx, s.DB, tx, sums, addToTotal)
		return err
	})
	for _, row := range sums {
		// After a commit that may have happened, a gap in the chart is better than a false peak.
		if err != nil && !errors.Is(err, database.ErrCommitUnknown) {
			s.counts.add(row.step, row.total)
		} else if row.seconds == bySecond {
			s.counts.selling.Store(row.campaignID, true)
		}
	}
	return err
}

// prune keeps a long sale from gathering a row for each of its seconds.
func (s *Service) prune(ctx context.Context) error {
	for id := range s.counts.selling.Range {
		if err := s.pruneCampaign(ctx, id.(int64)); err != nil {
			return err
		}
		s.counts.selling.Delete(id)
	}
	return nil
}

// pruneCampaign spares the seconds that a chart can still show, which are the opening and the latest, and the peak.
func (s *Service) pruneCampaign(ctx context.Context, id int64) error {
	first, _, err := s.span(ctx, id, byMinute)
	if err != nil {
		return err
	}
	from, until := first+maxPoints, s.Clock.Now().Unix()-keepSeconds
	if from >= until {
		return nil
	}
	peak, err := s.peak(ctx, id)
	if err != nil {
		return err
	}
	return s.DB.Tx(ctx, func(tx *ent.Tx) error {
		_, err := tx.Tally.Delete().
			Where(ordersBy(id, bySecond), tally.UnixStartGTE(from), tally.UnixStartLT(until), tally.IDNEQ(peak.ID)).Exec(ctx)
		return err
	})
}
