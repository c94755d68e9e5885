package live

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"math/big"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/tally"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const latestOrders = 10

// Stats is how a sale is going, or how it went. It comes from kept figures, never from counting orders.
type Stats struct {
	Campaign *ent.Campaign
	Totals
	// Revenue has a sum for each currency in use, in the order of their codes.
	Revenue []domain.Money
	// Refusals has the commonest first.
	Refusals         []Refusal
	Chart            Chart
	PeakPerSecond    int64
	SecondsToSellOut *float64
	LatestOrders     []*ent.Order
}

// Totals sums the counters of a campaign's vouchers.
type Totals struct {
	Stock, Remaining                                         int64
	Orders, Pending, Confirmed, Redeemed, Cancelled, Expired int64
	Entered, Waiting                                         int64
}

// Refusal is how often purchases were refused for one reason.
type Refusal struct {
	Code  domain.Code
	Count int64
}

// Stats gives a campaign's figures, or nil if there is no such campaign.
func (s *Service) Stats(id int64) (*Stats, error) {
	found, err := s.stats.current(id)
	if found == nil {
		return nil, err
	}
	return found.Value, nil
}

// WatchStats is to a campaign's figures what WatchVoucher is to a voucher.
func (s *Service) WatchStats(ctx context.Context, id int64, audience Audience) (<-chan *Reading[*Stats], error) {
	start, err := s.stats.current(id)
	if err != nil {
		return nil, err
	}
	if start == nil {
		return nil, domain.NoCampaign("id")
	}
	return s.stats.watch(ctx, id, audience, start), nil
}

func (s *Service) readStats(ctx context.Context, ids []int64) (map[int64]*Reading[*Stats], error) {
	sequence, now := s.reads.Add(1), s.Clock.Now()
	campaigns, err := s.DB.Campaign.Query().Where(database.In(campaign.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, err
	}
	found := make(map[int64]*Reading[*Stats], len(campaigns))
	for _, c := range campaigns {
		vouchers, err := s.DB.Voucher.Query().Where(voucher.CampaignID(c.ID)).Order(voucher.ByID()).All(ctx)
		if err != nil {
			return nil, err
		}
		stats := &Stats{Campaign: c, Totals: totalsOf(vouchers), Revenue: revenueOf(vouchers), SecondsToSellOut: secondsToSellOut(c, vouchers)}
		if err := s.addActivity(ctx, stats, now); err != nil {
			return nil, err
		}
		found[c.ID] = &Reading[*Stats]{Value: stats, sequence: sequence, status: string(c.StatusAt(now)), digest: digestOf(stats, vouchers)}
	}
	return found, nil
}

// addActivity reads what the vouchers' rows do not hold.
func (s *Service) addActivity(ctx context.Context, stats *Stats, now time.Time) error {
	c := stats.Campaign
	refusals, err := s.DB.Tally.Query().Where(tally.CampaignID(c.ID), tally.KindIn(refusalKinds...)).
		Order(ent.Desc(tally.FieldTotal), ent.Asc(tally.FieldKind)).All(ctx)
	if err != nil {
		return err
	}
	for _, row := range refusals {
		stats.Refusals = append(stats.Refusals, Refusal{domain.Code(row.Kind), row.Total})
	}

	peak, err := s.peak(ctx, c.ID)
	if err != nil {
		return err
	}
	stats.PeakPerSecond = peak.Total

	if status := c.StatusAt(now); (status == domain.CampaignLive || status == domain.CampaignPaused) && stats.Remaining > 0 {
		stats.Chart, err = s.latestSeconds(ctx, c, now)
	} else {
		stats.Chart, err = s.wholeSale(ctx, c.ID)
	}
	if err != nil || stats.Orders == 0 {
		return err
	}
	latest, err := s.Orders.List(ctx, domain.System(), domain.OrderFilter{CampaignID: &c.ID}, domain.PageRequest{First: latestOrders})
	stats.LatestOrders = latest.Rows
	return err
}

func totalsOf(vouchers []*ent.Voucher) (t Totals) {
	for _, v := range vouchers {
		t.Stock += int64(v.Stock)
		t.Remaining += int64(v.Remaining)
		t.Orders += int64(v.Orders())
		t.Pending += int64(v.Pending)
		t.Confirmed += int64(v.Confirmed)
		t.Redeemed += int64(v.Redeemed)
		t.Cancelled += int64(v.Cancelled)
		t.Expired += int64(v.Expired)
		t.Entered += int64(v.Entered)
		t.Waiting += int64(v.Waiting)
	}
	return t
}

func revenueOf(vouchers []*ent.Voucher) []domain.Money {
	var revenue domain.Revenue
	for _, v := range vouchers {
		if v.PriceMinor > 0 {
			revenue.Add(v.Currency, new(big.Int))
		}
		for currency, minor := range v.Revenue {
			if minor.Sign() != 0 {
				revenue.Add(currency, minor)
			}
		}
	}
	var sums []domain.Money
	for _, currency := range slices.Sorted(maps.Keys(revenue)) {
		sums = append(sums, revenue.In(currency))
	}
	return sums
}

// secondsToSellOut passes over vouchers that have nothing to sell.
func secondsToSellOut(c *ent.Campaign, vouchers []*ent.Voucher) *float64 {
	var last time.Time
	for _, v := range vouchers {
		switch {
		case v.SoldOutAt == nil && v.Remaining > 0:
			return nil
		case v.SoldOutAt != nil && v.SoldOutAt.After(last):
			last = *v.SoldOutAt
		}
	}
	if last.IsZero() {
		return nil
	}
	return new(max(0, last.Sub(c.OpenedAt()).Seconds()))
}

// digestOf covers the totals through the vouchers' revisions.
func digestOf(stats *Stats, vouchers []*ent.Voucher) int64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, stats.Campaign.Version, stats.Refusals, stats.Chart, stats.PeakPerSecond)
	for _, v := range vouchers {
		_, _ = fmt.Fprintln(hash, v.ID, v.Revision)
	}
	for _, o := range stats.LatestOrders {
		_, _ = fmt.Fprintln(hash, o.ID, o.Version)
	}
	return int64(hash.Sum64())
}
