package series

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/wave"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/webhooks"
)

// SkipWave keeps a coming wave from opening. Units that were carried into it go on to the next.
func (s *Service) SkipWave(ctx context.Context, who domain.Caller, seriesID int64, opensAt time.Time) (*ent.Series, error) {
	defer s.carryOverNow(ctx)
	return s.changeWave(ctx, who, seriesID, opensAt, func(e *edit, _ *standing, w *storedWave) error {
		if w == nil {
			row, err := e.tx.Wave.Create().SetSeriesID(seriesID).SetOpensAt(opensAt).SetState(wave.StateSkipped).Save(ctx)
			if err != nil {
				return err
			}
			return e.announce(ctx, row)
		}
		if w.State == wave.StateSkipped {
			return nil
		}
		return e.withdraw(ctx, w, wave.StateSkipped)
	})
}

// PrepareWave makes a coming wave's campaign now, so that staff can edit it. It also brings back a skipped wave.
func (s *Service) PrepareWave(ctx context.Context, who domain.Caller, seriesID int64, opensAt time.Time) (*ent.Series, error) {
	return s.changeWave(ctx, who, seriesID, opensAt, func(e *edit, st *standing, w *storedWave) error {
		if w != nil && w.State == wave.StateComing {
			return nil
		}
		if w != nil {
			if err := e.tx.Wave.DeleteOneID(w.ID).Exec(ctx); err != nil {
				return err
			}
		}
		return e.makeWave(ctx, st, opensAt)
	})
}

// changeWave runs work on an opening that is still to come. Its wave is nil, coming or skipped.
func (s *Service) changeWave(
	ctx context.Context, who domain.Caller, seriesID int64, opensAt time.Time, work func(*edit, *standing, *storedWave) error,
) (*ent.Series, error) {
	return s.change(ctx, who, "seriesId", seriesID, func(e *edit) error {
		if err := e.catchUp(ctx); err != nil {
			return err
		}
		st, err := readStanding(ctx, e.tx.Client(), e.series)
		if err != nil {
			return err
		} else if st == nil {
			return domain.Missing("opensAt", "series.noOpening")
		}
		w := st.waveAt(opensAt)
		switch {
		case w != nil && w.isComing(e.now):
		case !st.has(opensAt):
			return domain.Missing("opensAt", "series.noOpening")
		case !opensAt.After(e.now) || w != nil && w.State != wave.StateSkipped:
			return domain.NewError(domain.InvalidState, "series.waveHasOpened").At("opensAt")
		}
		if err := work(e, st, w); err != nil {
			return err
		}
		_, err = e.advance(ctx)
		return err
	})
}

// catchUp does, in the schedule's own name, what was due before staff came to change something.
func (e *edit) catchUp(ctx context.Context) error {
	who := e.who
	e.who = scheduler
	_, err := e.advance(ctx)
	e.who = who
	return err
}

// withdraw takes a wave's campaign away, and notes why.
func (e *edit) withdraw(ctx context.Context, w *storedWave, why wave.State) error {
	if err := e.catalog.WithdrawWave(ctx, e.who, w.contents.ID); err != nil {
		return err
	}
	// A campaign that has buyers is still there, and must not keep the units that were carried into it.
	if err := e.Sales.ReleaseCarriedUnits(ctx, e.tx, e.who, w.contents.ID); err != nil {
		return err
	}
	return e.setState(ctx, w.Wave, why, nil)
}

func (e *edit) setState(ctx context.Context, w *ent.Wave, state wave.State, campaignID *int64) error {
	row := e.tx.Wave.UpdateOneID(w.ID).SetState(state)
	if campaignID == nil {
		row.ClearCampaignID()
	}
	saved, err := row.Save(ctx)
	if err != nil {
		return err
	}
	return e.announce(ctx, saved)
}

// waveData is the body of an event about a wave.
type waveData struct {
	SeriesID   int64     `json:"seriesId,string"`
	Slug       string    `json:"slug"`
	OpensAt    time.Time `json:"opensAt"`
	CampaignID *int64    `json:"campaignId,string"`
}

var announcements = map[wave.State]struct{ event, verb string }{
	wave.StateComing:  {webhooks.WaveCreated, "wave_created"},
	wave.StateOpened:  {webhooks.WaveOpened, "wave_opened"},
	wave.StateSkipped: {webhooks.WaveSkipped, "wave_skipped"},
	wave.StateMissed:  {webhooks.WaveMissed, "wave_missed"},
}

// announce tells the audit log and the webhook receivers of a wave's new state.
func (e *edit) announce(ctx context.Context, w *ent.Wave) error {
	if w.State == wave.StateMissed {
		e.missed = append(e.missed, w.OpensAt)
	}
	says := announcements[w.State]
	changes := audit.Changes{}.With("opensAt", nil, w.OpensAt).With("campaignId", nil, w.CampaignID)
	if err := e.audit(ctx, says.verb, changes); err != nil {
		return err
	}
	data := waveData{e.series.ID, e.series.Slug, w.OpensAt.UTC(), w.CampaignID}
	return webhooks.Store(ctx, e.DB, e.tx, []webhooks.Event{{Type: says.event, At: e.now, Data: data}})
}
