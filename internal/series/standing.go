package series

import (
	"context"
	"slices"
	"strconv"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/schedule"
	"doorbuster/ent/voucher"
	"doorbuster/ent/wave"
	"doorbuster/internal/catalog"
	"doorbuster/internal/domain"
	"doorbuster/internal/invitations"
)

// standing is where a schedule stands.
type standing struct {
	calendar
	template catalog.Contents
	// invitedStamp is empty if the template has never had invited buyers.
	invitedStamp string
	// waves are those that may need work or are still to come, in order.
	waves []*storedWave
}

// storedWave is a wave's row and, until it is known to have opened, its campaign.
type storedWave struct {
	*ent.Wave
	contents catalog.Contents
}

// isComing reports whether the wave has a campaign that has yet to open.
func (w *storedWave) isComing(now time.Time) bool {
	c := w.contents.Campaign
	return w.State == wave.StateComing && c != nil && c.StartsAt.After(now) && c.StatusAt(now) != domain.CampaignEnded
}

// isEdited reports whether staff have changed the wave's campaign, which then no longer follows the template.
func (w *storedWave) isEdited() bool {
	return w.contents.Campaign != nil && w.contents.Stamp() != w.CopyStamp
}

// readStanding gives nil for a series without a schedule.
func readStanding(ctx context.Context, client *ent.Client, series *ent.Series) (*standing, error) {
	row, err := client.Schedule.Query().Where(schedule.SeriesID(series.ID)).WithTemplate().Only(ctx)
	if err != nil || row.Edges.Template == nil {
		return nil, ent.MaskNotFound(err)
	}
	st := &standing{calendar: calendar{Schedule: row}}
	if st.zone, err = time.LoadLocation(series.TimeZone); err != nil {
		return nil, err
	}
	if st.template, err = withVouchers(ctx, client, row.Edges.Template); err != nil {
		return nil, err
	}
	if revision, err := invitations.Revision(ctx, client, row.TemplateID); err != nil {
		return nil, err
	} else if revision != 0 {
		st.invitedStamp = strconv.FormatInt(revision, 10)
	}
	rows, err := client.Wave.Query().WithCampaign().Order(wave.ByOpensAt()).Where(wave.SeriesID(series.ID),
		wave.Or(wave.StateEQ(wave.StateComing), wave.OpensAtGT(row.HandledUntil), wave.InvitedAfterNotNil())).All(ctx)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		w := &storedWave{Wave: row}
		if row.State == wave.StateComing {
			if w.contents, err = withVouchers(ctx, client, row.Edges.Campaign); err != nil {
				return nil, err
			}
		}
		st.waves = append(st.waves, w)
	}
	return st, nil
}

func withVouchers(ctx context.Context, client *ent.Client, c *ent.Campaign) (catalog.Contents, error) {
	if c == nil {
		return catalog.Contents{}, nil
	}
	vouchers, err := client.Voucher.Query().Where(voucher.CampaignID(c.ID)).Order(voucher.ByID()).All(ctx)
	return catalog.Contents{Campaign: c, Vouchers: vouchers}, err
}

// waveAt gives the wave of an opening, or nil if nothing has been done about it.
func (st *standing) waveAt(opensAt time.Time) *storedWave {
	if i := slices.IndexFunc(st.waves, func(w *storedWave) bool { return w.OpensAt.Equal(opensAt) }); i >= 0 {
		return st.waves[i]
	}
	return nil
}
