package series

import (
	"context"
	"errors"
	"fmt"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/schedule"
	"doorbuster/ent/wave"
	"doorbuster/internal/catalog"
	"doorbuster/internal/invitations"
	"doorbuster/internal/platform/periodic"
	"doorbuster/internal/store/database"
)

const (
	passInterval = time.Second
	// stepTimeout lets a pass go on soon after a hung database has come back.
	stepTimeout = 10 * time.Second
	// maxOpeningsAtOnce keeps the transaction short that catches up after a long outage.
	maxOpeningsAtOnce = 50
)

// Run makes waves and carries units over until ctx ends. Every server runs it.
func (s *Service) Run(ctx context.Context) error {
	periodic.Job{
		Every: passInterval, Pass: s.Pass, Wake: s.wake, Log: s.Log,
		Failure: "cannot make a wave or carry its units over; trying again until it works",
	}.Run(ctx)
	return nil
}

// Wake starts the next pass at once, as after an edit that may have been to a template.
func (s *Service) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Pass does all that is due. It goes on past a failure, so that one series' fault does not hold up the others.
func (s *Service) Pass(ctx context.Context) error {
	running, err := s.runningSeries(ctx)
	for _, series := range running {
		for worked := true; worked; {
			var failure error
			if worked, failure = s.advanceIfDue(ctx, series); failure != nil {
				worked, err = false, errors.Join(err, fmt.Errorf("series %s: %w", series.Slug, failure))
			}
		}
	}
	return errors.Join(err, s.carryOver(ctx))
}

// runningSeries leaves out the schedules that have finished, which then cost nothing.
func (s *Service) runningSeries(ctx context.Context) ([]*ent.Series, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	unfinished := database.Literal(`not_after IS NULL OR handled_until < not_after OR EXISTS (SELECT 1 FROM waves AS w
		WHERE w.series_id = schedules.series_id AND (w.state = 'COMING' OR w.invited_after IS NOT NULL))`)
	return s.DB.Schedule.Query().Where(schedule.And(unfinished)).QuerySeries().All(ctx)
}

// advanceIfDue looks without a lock first, since there is rarely anything to do.
func (s *Service) advanceIfDue(ctx context.Context, series *ent.Series) (worked bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	// In a snapshot, or a wave that is being copied again meanwhile would look as if staff had edited it.
	var st *standing
	err = s.DB.Snapshot(ctx, func(view *ent.Client) (err error) {
		st, err = readStanding(ctx, view, series)
		return err
	})
	if st == nil || len(st.steps(s.Clock.Now())) == 0 {
		return false, err
	}
	_, err = s.change(ctx, scheduler, "id", series.ID, func(e *edit) (err error) {
		worked, err = e.advance(ctx)
		return err
	})
	return worked, err
}

// advance does the steps that are due. If there were any, there may be more.
func (e *edit) advance(ctx context.Context) (worked bool, err error) {
	st, err := readStanding(ctx, e.tx.Client(), e.series)
	if st == nil {
		return false, err
	}
	steps := st.steps(e.now)
	for _, step := range steps {
		if err := step(ctx, e); err != nil {
			return false, err
		}
	}
	return len(steps) > 0, nil
}

// step is one change that brings a schedule up to date.
type step func(context.Context, *edit) error

// steps decides what is due, without I/O. Afterwards each opening so far has been dealt with, and the next one has
// its campaign, whose page can count down to it.
func (st *standing) steps(now time.Time) (steps []step) {
	for _, w := range st.waves {
		if next := st.stepFor(w, now); next != nil {
			steps = append(steps, next)
		}
	}
	handled, caughtUp, seen := st.HandledUntil, true, 0
	for at := range st.after(st.HandledUntil) {
		w := st.waveAt(at)
		if w == nil {
			steps = append(steps, func(ctx context.Context, e *edit) error { return e.makeWave(ctx, st, at) })
		}
		if at.After(now) {
			if w == nil || w.isComing(now) {
				break
			}
			continue
		}
		if handled, seen = at, seen+1; seen == maxOpeningsAtOnce {
			caughtUp = false
			break
		}
	}
	if caughtUp && st.NotAfter != nil && !st.NotAfter.After(now) {
		handled = *st.NotAfter
	}
	if handled.After(st.HandledUntil) {
		steps = append(steps, func(ctx context.Context, e *edit) error {
			return e.tx.Schedule.UpdateOneID(st.ID).SetHandledUntil(handled).Exec(ctx)
		})
	}
	return steps
}

// stepFor gives what a stored wave needs, or nil.
func (st *standing) stepFor(w *storedWave, now time.Time) step {
	c, unopened := w.contents.Campaign, w.State == wave.StateComing
	switch {
	case unopened && (c == nil || c.SeriesID == nil || *c.SeriesID != st.SeriesID):
		// Staff deleted its campaign, or took it out of the series.
		return func(ctx context.Context, e *edit) error { return e.setState(ctx, w.Wave, wave.StateSkipped, nil) }
	case unopened && !w.OpensAt.After(now) && isOver(c, now) && c.EndedEarlyAt == nil && !w.contents.HasBuyers():
		// Any server that ran while it was on would have marked it as opened.
		return func(ctx context.Context, e *edit) error { return e.withdraw(ctx, w, wave.StateMissed) }
	case unopened && !w.isComing(now):
		return func(ctx context.Context, e *edit) error { return e.setState(ctx, w.Wave, wave.StateOpened, &c.ID) }
	case unopened && !w.isEdited() && w.TemplateStamp != st.template.Stamp():
		return func(ctx context.Context, e *edit) error { return e.recopy(ctx, w, st.template) }
	case unopened && w.InvitedStamp != st.invitedStamp, w.InvitedAfter != nil:
		return func(ctx context.Context, e *edit) error { return e.copyInvited(ctx, st, w) }
	}
	return nil
}

// isOver reports whether it is too late for anyone to take part.
func isOver(c *ent.Campaign, now time.Time) bool {
	return !c.EndsAt.After(now) || c.DrawAt != nil && !c.DrawAt.After(now)
}

// makeWave publishes the copy for an opening, or notes that it is too late for one.
func (e *edit) makeWave(ctx context.Context, st *standing, opensAt time.Time) error {
	wanted, err := st.template.AsWave(e.series.ID, opensAt)
	if err != nil {
		return err
	}
	row := e.tx.Wave.Create().SetSeriesID(e.series.ID).SetOpensAt(opensAt).SetState(wave.StateMissed)
	if !isOver(wanted.Campaign, e.now) {
		made, err := e.catalog.PublishWave(ctx, e.who, wanted)
		if err != nil {
			return err
		}
		stamp, err := e.stampOf(ctx, made.ID)
		if err != nil {
			return err
		}
		row.SetState(wave.StateComing).SetCampaignID(made.ID).SetTemplateStamp(st.template.Stamp()).SetCopyStamp(stamp)
		if st.invitedStamp != "" {
			rest, err := invitations.Mirror(ctx, e.DB, e.tx, st.TemplateID, made.ID, "")
			if err != nil {
				return err
			}
			row.SetInvitedStamp(st.invitedStamp).SetNillableInvitedAfter(rest)
		}
	}
	w, err := row.Save(ctx)
	if err != nil {
		return err
	}
	return e.announce(ctx, w)
}

// recopy makes a coming wave match the source at the wave's time. The source is the template, or the wave itself.
func (e *edit) recopy(ctx context.Context, w *storedWave, source catalog.Contents) error {
	wanted, err := source.AsWave(e.series.ID, w.OpensAt)
	if err != nil {
		return err
	}
	result, err := e.catalog.RecopyWave(ctx, e.who, w.contents.ID, w.contents.Stamp(), wanted)
	if err != nil || !result.Done {
		return err
	}
	for id, change := range result.StockChanges {
		if err := e.Sales.ChangeFirstStock(ctx, e.tx, e.who, id, change); err != nil {
			return err
		}
	}
	if w.isEdited() {
		return nil // It keeps the stamps that say so.
	}
	stamp, err := e.stampOf(ctx, w.contents.ID)
	if err != nil {
		return err
	}
	return e.tx.Wave.UpdateOneID(w.ID).SetTemplateStamp(source.Stamp()).SetCopyStamp(stamp).Exec(ctx)
}

func (e *edit) stampOf(ctx context.Context, campaignID int64) (string, error) {
	c, vouchers, err := e.DB.LockCampaign(ctx, e.tx, campaignID)
	if err != nil {
		return "", err
	}
	return catalog.Contents{Campaign: c, Vouchers: vouchers}.Stamp(), nil
}

// copyInvited copies the next part of the template's invited buyers. A list may have a million.
func (e *edit) copyInvited(ctx context.Context, st *standing, w *storedWave) (err error) {
	var rest *string
	if w.CampaignID != nil {
		after := ""
		if w.InvitedAfter != nil && w.InvitedStamp == st.invitedStamp {
			after = *w.InvitedAfter
		}
		if rest, err = invitations.Mirror(ctx, e.DB, e.tx, st.TemplateID, *w.CampaignID, after); err != nil {
			return err
		}
	}
	row := e.tx.Wave.UpdateOneID(w.ID).SetInvitedStamp(st.invitedStamp).SetNillableInvitedAfter(rest)
	if rest == nil {
		row.ClearInvitedAfter()
	}
	return row.Exec(ctx)
}
