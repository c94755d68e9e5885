package series

import (
	"context"
	"database/sql"
	"maps"
	"math/big"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/order"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// Figures sums the orders that got a code, leaving out those that were cancelled while they could still be used.
type Figures struct {
	Issued, Redeemed, Lapsed int64
	committed, spent         domain.Revenue
}

// Committed is the face value that has been redeemed or still can be, in each currency.
func (f *Figures) Committed() []*domain.Money { return sums(f.committed) }

// Spent is the face value that has been redeemed, in each currency.
func (f *Figures) Spent() []*domain.Money { return sums(f.spent) }

func sums(byCurrency domain.Revenue) (list []*domain.Money) {
	for _, currency := range slices.Sorted(maps.Keys(byCurrency)) {
		list = append(list, new(byCurrency.In(currency)))
	}
	return list
}

// ReportRow is one campaign's part of a report.
type ReportRow struct {
	Campaign *ent.Campaign
	Figures  *Figures
}

// Report sums a series' published campaigns, which are in the order of their starts.
type Report struct {
	Total *Figures
	Rows  []*ReportRow
}

// orderGroup counts a voucher's orders that have one face value and one fate.
type orderGroup struct {
	voucherID        int64
	faceMinor        sql.NullInt64
	faceCurrency     sql.NullString
	redeemed, lapsed bool
	orders           int64
}

func (f *Figures) add(g orderGroup) {
	f.Issued += g.orders
	value := new(big.Int).Mul(big.NewInt(g.faceMinor.Int64), big.NewInt(g.orders))
	committed, spent := value, new(big.Int)
	switch {
	case g.redeemed:
		f.Redeemed, spent = f.Redeemed+g.orders, value
	case g.lapsed:
		f.Lapsed, committed = f.Lapsed+g.orders, new(big.Int)
	}
	if g.faceCurrency.Valid {
		f.committed.Add(g.faceCurrency.String, committed)
		f.spent.Add(g.faceCurrency.String, spent)
	}
}

// Report reads one unchanging view of a series' orders, so its figures agree with each other during a sale.
func (s *Service) Report(ctx context.Context, seriesID int64) (*Report, error) {
	report := &Report{Total: new(Figures)}
	err := s.DB.Snapshot(ctx, func(view *ent.Client) error {
		campaigns, err := view.Campaign.Query().Where(campaign.SeriesID(seriesID), campaign.PhaseNEQ(domain.PhaseDraft)).
			Order(campaign.ByStartsAt(), campaign.ByID()).All(ctx)
		if err != nil {
			return err
		}
		ofCampaign, ofVoucher := map[int64]*Figures{}, map[int64]*Figures{}
		for _, c := range campaigns {
			ofCampaign[c.ID] = new(Figures)
			report.Rows = append(report.Rows, &ReportRow{c, ofCampaign[c.ID]})
		}
		vouchers, err := view.Voucher.Query().Where(voucher.SeriesID(seriesID), voucher.PhaseNEQ(domain.PhaseDraft)).
			Select(voucher.FieldCampaignID).All(ctx)
		if err != nil || len(vouchers) == 0 {
			return err
		}
		for _, v := range vouchers {
			ofVoucher[v.ID] = ofCampaign[v.CampaignID]
		}
		statement := s.groupedOrders(slices.Collect(maps.Keys(ofVoucher)), s.Clock.Now())
		return s.DB.Stream(ctx, view, statement, func(rows *sql.Rows) error {
			var g orderGroup
			if err := rows.Scan(&g.voucherID, &g.faceMinor, &g.faceCurrency, &g.redeemed, &g.lapsed, &g.orders); err != nil {
				return err
			}
			ofVoucher[g.voucherID].add(g)
			report.Total.add(g)
			return nil
		})
	})
	return report, database.Explain(err)
}

// groupedOrders selects orderGroups. An order that lapsed and was returned is cancelled, but was still issued.
func (s *Service) groupedOrders(voucherIDs []int64, now time.Time) *entsql.Selector {
	statement := s.DB.From(order.Table).Select(order.FieldVoucherID, order.FieldFaceMinor, order.FieldFaceCurrency).
		AppendSelectExprAs(entsql.Raw("(status = 'REDEEMED')"), "was_redeemed").
		AppendSelectExprAs(entsql.ExprFunc(func(b *entsql.Builder) {
			b.WriteString("(status = 'CANCELLED' OR coalesce(valid_until <= ").Arg(now).WriteString(", false))")
		}), "has_lapsed").
		AppendSelectExpr(entsql.Raw("count(*)")).
		GroupBy(order.FieldVoucherID, order.FieldFaceMinor, order.FieldFaceCurrency, "was_redeemed", "has_lapsed")
	database.In(order.FieldVoucherID, voucherIDs)(statement)
	// Only a statement that says "version > 0" can use the index on voucher and status.
	database.Literal(`version > 0 AND (status IN ('CONFIRMED', 'REDEEMED')
		OR status = 'CANCELLED' AND confirmed_at IS NOT NULL AND valid_until <= cancelled_at)`)(statement)
	return statement
}
