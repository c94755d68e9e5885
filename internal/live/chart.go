package live

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/predicate"
	"doorbuster/ent/tally"
)

const (
	// runningPoints is how many seconds a running sale shows.
	runningPoints = 120
	// maxPoints is how many steps a finished sale may take before it is shown in wider ones.
	maxPoints = 600
	// maxHourPoints is a little over a year. A longer sale shows its end.
	maxHourPoints = 9000
)

// Chart is a campaign's orders over time.
type Chart struct {
	Start       time.Time
	StepSeconds int
	// Orders has a figure for every step, oldest first.
	Orders []int64
}

// At is when the ith step starts.
func (c Chart) At(i int) time.Time { return c.Start.Add(time.Duration(i*c.StepSeconds) * time.Second) }

func ordersBy(campaignID int64, seconds int) predicate.Tally {
	return tally.And(tally.CampaignID(campaignID), tally.Kind(kindOrders), tally.StepSeconds(seconds))
}

func (s *Service) latestSeconds(ctx context.Context, c *ent.Campaign, now time.Time) (Chart, error) {
	return s.chart(ctx, c.ID, bySecond, max(c.StartsAt.Unix(), now.Unix()-runningPoints+1), now.Unix())
}

// wholeSale runs from the first order to the last, in the finest steps that fit.
func (s *Service) wholeSale(ctx context.Context, id int64) (Chart, error) {
	// Minutes are never pruned, so they give the true span.
	first, last, err := s.span(ctx, id, byMinute)
	if err != nil || last == 0 {
		return Chart{StepSeconds: bySecond}, err
	}
	switch length := last + byMinute - first; {
	case length <= maxPoints*bySecond:
		if first, last, err = s.span(ctx, id, bySecond); err != nil {
			return Chart{}, err
		}
		return s.chart(ctx, id, bySecond, first, min(last, first+maxPoints-1))
	case length <= maxPoints*byMinute:
		return s.chart(ctx, id, byMinute, first, last)
	}
	first, last = first-first%byHour, last-last%byHour
	return s.chart(ctx, id, byHour, max(first, last-(maxHourPoints-1)*byHour), last)
}

// chart reads the steps that start from first to last, and fills the gaps.
func (s *Service) chart(ctx context.Context, id int64, seconds int, first, last int64) (Chart, error) {
	chart := Chart{Start: time.Unix(first, 0).UTC(), StepSeconds: seconds}
	if last < first {
		return chart, nil
	}
	rows, err := s.DB.Tally.Query().Where(ordersBy(id, seconds), tally.UnixStartGTE(first), tally.UnixStartLTE(last)).All(ctx)
	chart.Orders = make([]int64, (last-first)/int64(seconds)+1)
	for _, row := range rows {
		chart.Orders[(row.UnixStart-first)/int64(seconds)] = row.Total
	}
	return chart, err
}

// span gives the starts of the first and last steps with orders, or zeros.
func (s *Service) span(ctx context.Context, id int64, seconds int) (first, last int64, err error) {
	oldest, err := s.topStep(ctx, id, seconds, ent.Asc(tally.FieldUnixStart))
	if err != nil || oldest.ID == 0 {
		return 0, 0, err
	}
	newest, err := s.topStep(ctx, id, seconds, ent.Desc(tally.FieldUnixStart))
	return oldest.UnixStart, newest.UnixStart, err
}

// peak is the busiest second. Of equals it is the earliest, so that servers that prune spare the same row.
func (s *Service) peak(ctx context.Context, id int64) (ent.Tally, error) {
	return s.topStep(ctx, id, bySecond, ent.Desc(tally.FieldTotal), ent.Asc(tally.FieldUnixStart))
}

// topStep is the first step in some order, or the zero value.
func (s *Service) topStep(ctx context.Context, id int64, seconds int, order ...tally.OrderOption) (ent.Tally, error) {
	row, err := s.DB.Tally.Query().Where(ordersBy(id, seconds)).Order(order...).First(ctx)
	if err != nil {
		return ent.Tally{}, ent.MaskNotFound(err)
	}
	return *row, nil
}
