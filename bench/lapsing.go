package main

import (
	"time"

	"doorbuster/bench/load"
)

const msToLapse = "ms to lapse"

// lapsing lets 100,000 paid orders lapse at one instant and be returned, while their own voucher goes on selling.
func lapsing(r *round) (sample, error) {
	orders := r.scaled(100_000)
	s, err := r.openSale(nil, 1, plenty)
	if err != nil {
		return sample{}, err
	}
	setValidity := func(until *time.Time) error {
		return r.staff(`mutation($id: ID!, $until: DateTime) {
			r: updateVoucher(id: $id, changes: {validUntil: $until, returnWhenLapsed: true}) { userErrors { message } } }`,
			object{"id": s.vouchers[0], "until": until}, nil)
	}
	if err := setValidity(new(time.Now().Add(clockLeap / 2))); err != nil {
		return sample{}, err
	}
	plan := r.plan(r.buyingAndPaying(s))
	plan.Buyers[1], plan.Duration = warmBuyers+orders, 0
	if result, err := load.Run(r.ctx, plan); err != nil {
		return sample{}, err
	} else if _, err := sampleOf(result, load.OK); err != nil {
		return sample{}, err
	}
	if err := setValidity(nil); err != nil {
		return sample{}, err
	}

	plan = r.plan(r.buying(s))
	plan.Buyers = [2]int{warmBuyers + orders, r.buyers.Len()}
	took, measured, err := r.leap(plan, s, func(c counts) bool { return c.cancelled >= orders })
	if err != nil {
		return measured, err
	}
	measured.extra = map[string]float64{msToLapse: milliseconds(took), "sold/s meanwhile": measured.rate}
	measured.rate = float64(orders) / took.Seconds()
	return measured, nil
}
