package main

import (
	"fmt"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/settlement"
)

const msForStatement = "ms for the statement"

// statement asks for a month's statement over 1,000,000 redemptions at 300 merchants. Their lines are written straight
// into the table, which is all that a statement reads.
func statement(r *round) (sample, error) {
	const merchants, month = 300, 30 * 24 * time.Hour
	redemptions, from := r.scaled(1_000_000), time.Now().Add(-month).Truncate(time.Second)
	if err := r.storeRedemptions(redemptions, merchants, from, month); err != nil {
		return sample{}, err
	}
	var rows []struct{ Redemptions int }
	began := time.Now()
	err := r.staff(`query($from: DateTime!, $until: DateTime!) { r: settlement(from: $from, until: $until) {
		merchant { name } redemptions faceValue { amount } paid { amount } bills { amount } } }`,
		object{"from": from, "until": from.Add(month)}, &rows)
	took := time.Since(began)
	if err != nil {
		return sample{}, err
	}
	counted := 0
	for _, row := range rows {
		counted += row.Redemptions
	}
	if counted != redemptions || len(rows) != min(merchants, redemptions) {
		return sample{}, fmt.Errorf("the statement has %d redemptions of %d, in %d rows", counted, redemptions, len(rows))
	}
	return sample{rate: float64(redemptions) / took.Seconds(), extra: map[string]float64{msForStatement: milliseconds(took)}}, nil
}

// storeRedemptions spreads redemptions evenly over a period, with the merchants taking turns.
func (r *round) storeRedemptions(count, merchants int, from time.Time, period time.Duration) error {
	const chunkRows = 10_000
	var places []*ent.Merchant
	err := r.db.Tx(r.ctx, func(tx *ent.Tx) (err error) {
		places, err = tx.Merchant.MapCreateBulk(make([]struct{}, merchants), func(m *ent.MerchantCreate, i int) {
			m.SetName(fmt.Sprint("Merchant ", i))
		}).Save(r.ctx)
		return err
	})
	for start := 0; start < count && err == nil; start += chunkRows {
		var lines []*ent.SettlementLine
		for i := start; i < min(count, start+chunkRows); i++ {
			event := settlement.Event{At: from.Add(period / time.Duration(count) * time.Duration(i)), Actor: "Till"}
			lines = append(lines, event.Redemption(&ent.Order{
				ID: int64(i + 1), VoucherID: 1, RedeemedMerchantID: &places[i%merchants].ID, PriceMinor: 5000, Currency: "USD",
				FaceMinor: new(int64(10_000)), FaceCurrency: new("USD"), BillMinor: new(int64(10_000 + i%9000)), BillCurrency: new("USD"),
			})...)
		}
		err = r.db.Tx(r.ctx, func(tx *ent.Tx) error { return r.db.Apply(r.ctx, tx, settlement.Lines.Inserting(lines)) })
	}
	return err
}
