package main

import (
	"fmt"
	"time"

	"doorbuster/ent"
)

// limited sells under a campaign's limit, a series' and a daily one, and fails unless each order took its slots.
func limited(r *round) (sample, error) {
	var series *ent.Series
	err := r.db.Tx(r.ctx, func(tx *ent.Tx) (err error) {
		series, err = tx.Series.Create().SetName("Benchmark").SetSlug("benchmark").SetTimeZone("Asia/Shanghai").
			SetPerBuyerLimit(3).SetPerBuyerDailyLimit(2).SetCreatedAt(time.Now()).Save(r.ctx)
		return err
	})
	if err != nil {
		return sample{}, err
	}
	s, err := r.openSale(object{"seriesId": fmt.Sprint(series.ID), "perBuyerLimit": 1}, 1, plenty)
	if err != nil {
		return sample{}, err
	}
	measured, err := r.sell(s, r.plan(r.buying(s)))
	if err != nil {
		return measured, err
	}
	v, err := r.db.Voucher.Get(r.ctx, s.ids()[0])
	if err != nil {
		return measured, err
	}
	slots, err := r.db.LimitSlot.Query().Count(r.ctx)
	if err == nil && slots != v.Pending {
		err = fmt.Errorf("the database has slots for %d orders, where there should be %d", slots, v.Pending)
	}
	return measured, err
}
