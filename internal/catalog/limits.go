package catalog

import (
	"context"

	"doorbuster/ent/series"
	"doorbuster/internal/domain"
)

// lockSeries holds the series that a campaign is about to join, unless it is in it already. A change to the series'
// limits then either comes first, or finds the campaign.
func (e *edit) lockSeries(ctx context.Context, r report, wanted, present *int64) error {
	if wanted == nil || present != nil && *present == *wanted {
		return nil
	}
	query := e.tx.Series.Query().Where(series.ID(*wanted))
	query.Modify(e.db.Lock)
	found, err := query.IDs(ctx)
	if err == nil && len(found) == 0 {
		r.add(domain.Missing("seriesId", "limits.noSeries"))
	}
	return err
}
