package series

import (
	"cmp"
	"context"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/schedule"
	seriesrow "doorbuster/ent/series"
	"doorbuster/ent/wave"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// Get gives a series, or nil.
func (s *Service) Get(id int64) (*ent.Series, error) { return s.byID.Do(id) }

// BySlug gives the series with a slug, in any case, or nil.
func (s *Service) BySlug(slug string) (*ent.Series, error) {
	if slug = normalSlug(slug); !isSlug(slug) {
		return nil, nil
	}
	return s.bySlug.Do(slug)
}

// All gives every series, newest first.
func (s *Service) All(ctx context.Context) ([]*ent.Series, error) {
	all, err := s.DB.Series.Query().Order(ent.Desc(seriesrow.FieldID)).All(ctx)
	return all, database.Explain(err)
}

// Current gives the campaign that a series' address shows: the one that is on, or else the next, or else the last.
func (s *Service) Current(seriesID int64) (*ent.Campaign, error) { return s.current.Do(seriesID) }

// ScheduleOf gives a series' schedule, or nil.
func (s *Service) ScheduleOf(ctx context.Context, seriesID int64) (*ent.Schedule, error) {
	row, err := s.DB.Schedule.Query().Where(schedule.SeriesID(seriesID)).Only(ctx)
	return row, database.Explain(ent.MaskNotFound(err))
}

func (s *Service) readByID(ctx context.Context, ids []int64) (map[int64]*ent.Series, error) {
	rows, err := s.DB.Series.Query().Where(database.In(seriesrow.FieldID, ids)).All(ctx)
	found := map[int64]*ent.Series{}
	for _, row := range rows {
		found[row.ID] = row
	}
	return found, database.Explain(err)
}

func (s *Service) readBySlug(ctx context.Context, slugs []string) (map[string]*ent.Series, error) {
	rows, err := s.DB.Series.Query().Where(database.In(seriesrow.FieldSlug, slugs)).All(ctx)
	found := map[string]*ent.Series{}
	for _, row := range rows {
		found[row.Slug] = row
	}
	return found, database.Explain(err)
}

func (s *Service) readCurrent(ctx context.Context, seriesIDs []int64) (map[int64]*ent.Campaign, error) {
	rows, err := s.DB.Campaign.Query().
		Where(database.In(campaign.FieldSeriesID, seriesIDs), campaign.PhaseNEQ(domain.PhaseDraft)).Order(campaign.ByID()).All(ctx)
	now, found := s.Clock.Now(), map[int64]*ent.Campaign{}
	for _, c := range rows {
		if best := found[*c.SeriesID]; best == nil || showsBefore(c, best, now) {
			found[*c.SeriesID] = c
		}
	}
	return found, database.Explain(err)
}

// showsBefore prefers the newest campaign that is on, then the soonest to come, then the last to have ended.
func showsBefore(a, b *ent.Campaign, now time.Time) bool {
	const selling, paused, coming, ended = 0, 1, 2, 3
	rank := func(c *ent.Campaign) int {
		switch status := c.StatusAt(now); {
		case status == domain.CampaignEnded:
			return ended
		case c.StartsAt.After(now):
			return coming
		case status == domain.CampaignPaused:
			return paused
		}
		return selling
	}
	byStart := b.StartsAt.Compare(a.StartsAt)
	if rank(a) == coming {
		byStart = -byStart
	}
	return cmp.Or(rank(a)-rank(b), byStart) < 0
}

// WaveState is what has become of an opening.
type WaveState string

// Planned is the state of an opening that has no campaign yet. The other states are stored.
const Planned WaveState = "PLANNED"

// Wave is one opening of a schedule.
type Wave struct {
	OpensAt  time.Time
	State    WaveState
	Campaign *ent.Campaign
	Edited   bool
}

// ComingWaves gives the openings that are still to come, soonest first, including those that were skipped.
func (s *Service) ComingWaves(ctx context.Context, series *ent.Series, first int) ([]*Wave, error) {
	return s.coming(ctx, series, first, true)
}

// NextOpenings gives the instants at which the next waves will open.
func (s *Service) NextOpenings(ctx context.Context, series *ent.Series, first int) ([]*time.Time, error) {
	waves, err := s.coming(ctx, series, first, false)
	instants := make([]*time.Time, len(waves))
	for i, w := range waves {
		if instants[i] = &w.OpensAt; w.Campaign != nil {
			instants[i] = &w.Campaign.StartsAt
		}
	}
	slices.SortFunc(instants, func(a, b *time.Time) int { return a.Compare(*b) })
	return instants, err
}

func (s *Service) coming(ctx context.Context, series *ent.Series, first int, withSkipped bool) (waves []*Wave, err error) {
	if problem := domain.CheckRange("first", first, 0, domain.MaxPageRows); problem != nil {
		return nil, problem
	}
	st, err := readStanding(ctx, s.DB.Client, series)
	if st == nil {
		return nil, database.Explain(err)
	}
	now := s.Clock.Now()
	for _, w := range st.waves {
		if w.isComing(now) {
			waves = append(waves, &Wave{w.OpensAt, WaveState(w.State), w.contents.Campaign, w.isEdited()})
		} else if withSkipped && w.State == wave.StateSkipped && w.OpensAt.After(now) {
			waves = append(waves, &Wave{OpensAt: w.OpensAt, State: WaveState(w.State)})
		}
	}
	stored := len(waves)
	for at := range st.after(now) {
		if len(waves) == stored+first {
			break
		}
		if st.waveAt(at) == nil {
			waves = append(waves, &Wave{OpensAt: at, State: Planned})
		}
	}
	slices.SortFunc(waves, func(a, b *Wave) int { return a.OpensAt.Compare(b.OpensAt) })
	return waves[:min(first, len(waves))], nil
}

// PastWaves gives the waves that opened, were missed or were skipped, newest first.
func (s *Service) PastWaves(ctx context.Context, seriesID int64, first int) ([]*Wave, error) {
	if problem := domain.CheckRange("first", first, 0, domain.MaxPageRows); problem != nil {
		return nil, problem
	}
	rows, err := s.DB.Wave.Query().WithCampaign().Order(ent.Desc(wave.FieldOpensAt)).Limit(first).Where(wave.SeriesID(seriesID),
		wave.StateNEQ(wave.StateComing), wave.Or(wave.StateEQ(wave.StateOpened), wave.OpensAtLTE(s.Clock.Now()))).All(ctx)
	waves := make([]*Wave, len(rows))
	for i, w := range rows {
		waves[i] = &Wave{OpensAt: w.OpensAt, State: WaveState(w.State), Campaign: w.Edges.Campaign}
	}
	return waves, database.Explain(err)
}
