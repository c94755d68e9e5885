package series

import (
	"context"
	"slices"
	"strings"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/schedule"
	"doorbuster/ent/wave"
	"doorbuster/internal/catalog"
	"doorbuster/internal/domain"
)

// ScheduleInput says when a series opens copies of a campaign.
type ScheduleInput struct {
	TemplateCampaignID int64
	Days               []domain.Weekday
	Time               string
	From, Until        *time.Time
	CarryOver          bool
}

// SetSchedule sets or changes a series' schedule, or with nil stops it.
func (s *Service) SetSchedule(ctx context.Context, who domain.Caller, id int64, input *ScheduleInput) (*ent.Series, error) {
	defer s.carryOverNow(ctx)
	return s.change(ctx, who, "id", id, func(e *edit) error { return e.reschedule(ctx, input, e.series.TimeZone, "input") })
}

// reschedule replaces the schedule. OldZone is the one that its waves were planned in, and path leads to the input.
func (e *edit) reschedule(ctx context.Context, input *ScheduleInput, oldZone string, path ...string) error {
	if oldZone == e.series.TimeZone {
		if err := e.catchUp(ctx); err != nil {
			return err
		}
	}
	old, err := e.tx.Schedule.Query().Where(schedule.SeriesID(e.series.ID)).Only(ctx)
	if ent.MaskNotFound(err) != nil {
		return err
	}
	var next *ent.Schedule
	if input != nil {
		if next, err = e.checkSchedule(ctx, input, old, path); err != nil {
			return err
		}
	}
	changed := changesBetween(scheduleValues(old), scheduleValues(next))
	if len(changed) == 0 {
		return e.replan(ctx, oldZone)
	}
	if e.series, err = e.tx.Series.UpdateOneID(e.series.ID).AddVersion(1).Save(ctx); err != nil {
		return err
	}
	if next == nil {
		if err := e.audit(ctx, "schedule_stopped", changed); err != nil {
			return err
		}
		return e.stop(ctx)
	}
	if _, err := e.tx.Schedule.Delete().Where(schedule.SeriesID(e.series.ID)).Exec(ctx); err != nil {
		return err
	}
	err = e.tx.Schedule.Create().SetSeriesID(e.series.ID).SetTemplateID(next.TemplateID).SetDays(next.Days).
		SetTimeOfDay(next.TimeOfDay).SetNillableNotBefore(next.NotBefore).SetNillableNotAfter(next.NotAfter).
		SetCarryOver(next.CarryOver).SetHandledUntil(e.now).Exec(ctx)
	if err != nil {
		return err
	}
	if err := e.audit(ctx, "scheduled", changed); err != nil {
		return err
	}
	return e.replan(ctx, oldZone)
}

// stop deletes the schedule and the waves that have not opened.
func (e *edit) stop(ctx context.Context) error {
	st, err := readStanding(ctx, e.tx.Client(), e.series)
	if st == nil {
		return err
	}
	for _, w := range st.waves {
		if w.isComing(e.now) || w.State == wave.StateSkipped && w.OpensAt.After(e.now) {
			if err := e.drop(ctx, w); err != nil {
				return err
			}
		}
	}
	return e.tx.Schedule.DeleteOneID(st.ID).Exec(ctx)
}

// drop forgets an opening that the schedule no longer has.
func (e *edit) drop(ctx context.Context, w *storedWave) error {
	if w.isComing(e.now) {
		if err := e.withdraw(ctx, w, wave.StateSkipped); err != nil {
			return err
		}
	}
	return e.tx.Wave.DeleteOneID(w.ID).Exec(ctx)
}

// replan fits the coming waves to a new schedule or zone. A wave belongs to its date, so a new time of day keeps its
// edits, or its being skipped.
func (e *edit) replan(ctx context.Context, oldZone string) error {
	zone, err := time.LoadLocation(oldZone)
	if err != nil {
		return err
	}
	st, err := readStanding(ctx, e.tx.Client(), e.series)
	if st == nil {
		return err
	}
	for _, w := range st.waves {
		if !w.OpensAt.After(e.now) || w.State == wave.StateOpened {
			continue
		}
		at, opens := st.on(dateOf(w.OpensAt, zone))
		switch {
		case opens && at.Equal(w.OpensAt):
		case opens && at.After(e.now) && st.waveAt(at) == nil:
			err = e.move(ctx, st, w, at)
		default:
			err = e.drop(ctx, w)
		}
		if err != nil {
			return err
		}
	}
	// Another zone's openings before now were never due.
	if err := e.tx.Schedule.UpdateOneID(st.ID).SetHandledUntil(e.now).Exec(ctx); err != nil {
		return err
	}
	_, err = e.advance(ctx)
	return err
}

// move gives a wave another opening. Its campaign follows, unless staff gave that a start of its own.
func (e *edit) move(ctx context.Context, st *standing, w *storedWave, to time.Time) error {
	follows := w.isComing(e.now) && w.contents.StartsAt.Equal(w.OpensAt)
	w.OpensAt = to
	if err := e.tx.Wave.UpdateOneID(w.ID).SetOpensAt(to).Exec(ctx); err != nil || !follows {
		return err
	}
	if w.isEdited() {
		return e.recopy(ctx, w, w.contents)
	}
	return e.recopy(ctx, w, st.template)
}

// checkSchedule gives the input as it would be stored.
func (e *edit) checkSchedule(ctx context.Context, input *ScheduleInput, old *ent.Schedule, path []string) (*ent.Schedule, error) {
	var problems domain.Problems
	next := &ent.Schedule{
		TemplateID: input.TemplateCampaignID, TimeOfDay: input.Time, NotBefore: input.From, NotAfter: input.Until,
		CarryOver: input.CarryOver,
	}
	for _, name := range domain.Weekday("").Values() {
		if slices.Contains(input.Days, domain.Weekday(name)) {
			next.Days = append(next.Days, domain.Weekday(name))
		}
	}
	if problem := domain.CheckEnum("days", input.Days...); problem != nil {
		problems.Add(problem, path...)
	} else if len(next.Days) == 0 {
		problems.Add(domain.Invalid("days", "series.noDays"), path...)
	}
	if clock, err := time.Parse(clockLayout, input.Time); err != nil || clock.Format(clockLayout) != input.Time {
		problems.Add(domain.Invalid("time", "series.badTime"), path...)
	}
	// A schedule that has run out can still be saved with its old last date, as when the series is renamed.
	sameEnd := old != nil && old.NotAfter != nil && next.NotAfter != nil && old.NotAfter.Equal(*next.NotAfter)
	if len(problems) == 0 && !sameEnd {
		zone, err := time.LoadLocation(e.series.TimeZone)
		if err != nil {
			return nil, err
		}
		// Bringing the last date forward is a way to end a schedule, but a new one must open something.
		since := e.now
		if old != nil {
			since = e.series.CreatedAt
		}
		if !(calendar{next, zone}).opensAfter(since) {
			problems.Add(domain.Invalid("until", "series.neverOpens"), path...)
		}
	}

	template, err := e.tx.Campaign.Get(ctx, input.TemplateCampaignID)
	if ent.MaskNotFound(err) != nil {
		return nil, err
	}
	contents, err := withVouchers(ctx, e.tx.Client(), template)
	if err != nil {
		return nil, err
	}
	isWave, err := e.tx.Wave.Query().Where(wave.CampaignID(input.TemplateCampaignID)).Exist(ctx)
	if err != nil {
		return nil, err
	}
	problems.Add(checkTemplate(contents, isWave), path...)
	return next, problems.Err()
}

func checkTemplate(template catalog.Contents, isWave bool) *domain.Error {
	const field = "templateCampaignId"
	switch {
	case template.Campaign == nil:
		return domain.NoCampaign(field)
	case isWave:
		return domain.Invalid(field, "series.templateIsWave")
	case len(template.Vouchers) == 0:
		return domain.Invalid(field, "series.templateIsEmpty")
	}
	for _, v := range template.Vouchers {
		if v.CodeSource == domain.Imported {
			return domain.Invalid(field, "series.importedCodes", "Title", v.Title)
		}
		if v.LapsedAt(v.StartsAt) || v.DrawAt != nil && v.LapsedAt(*v.DrawAt) {
			return domain.Invalid(field, "catalog.validityOverBeforeSale", "Title", v.Title)
		}
	}
	return nil
}

func scheduleValues(s *ent.Schedule) map[string]any {
	if s == nil {
		return nil
	}
	days := make([]string, len(s.Days))
	for i, name := range s.Days {
		days[i] = string(name)
	}
	return map[string]any{
		"templateCampaignId": s.TemplateID, "days": strings.Join(days, ","), "time": s.TimeOfDay,
		"from": s.NotBefore, "until": s.NotAfter, "carryOver": s.CarryOver,
	}
}
