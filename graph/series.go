package graph

import (
	"context"

	"doorbuster/ent"
	"doorbuster/graph/model"
	"doorbuster/internal/series"
)

func seriesChanges(c model.SeriesChanges) series.Changes {
	return series.Changes{
		Name: patchOf(c.Name), Slug: patchOf(c.Slug), TimeZone: patchOf(c.TimeZone), Schedule: patchOf(c.Schedule),
		PerBuyerLimit: patchOf(c.PerBuyerLimit), PerBuyerDailyLimit: patchOf(c.PerBuyerDailyLimit),
	}
}

func seriesPayload(ctx context.Context, saved *ent.Series, err error) (*model.SeriesPayload, error) {
	userErrors, err := refusals(ctx, err)
	return &model.SeriesPayload{Series: saved, UserErrors: userErrors}, err
}
