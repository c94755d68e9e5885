package graph

import (
	"doorbuster/graph/model"
	"doorbuster/internal/live"
)

func statsOf(s *live.Stats) *model.CampaignStats {
	stats := &model.CampaignStats{
		Campaign: s.Campaign, Stock: s.Stock, Remaining: s.Remaining,
		Counts: &model.Counts{
			Orders: s.Orders, Pending: s.Pending, Confirmed: s.Confirmed, Redeemed: s.Redeemed,
			Cancelled: s.Cancelled, Expired: s.Expired, Entered: s.Entered, Waiting: s.Waiting,
		},
		StepSeconds: s.Chart.StepSeconds, PeakPerSecond: s.PeakPerSecond,
		SecondsToSellOut: s.SecondsToSellOut, LatestOrders: s.LatestOrders,
	}
	for _, sum := range s.Revenue {
		stats.Revenue = append(stats.Revenue, &sum)
	}
	for _, refusal := range s.Refusals {
		stats.Refusals = append(stats.Refusals, &model.RefusalCount{Code: refusal.Code, Count: refusal.Count})
	}
	for i, orders := range s.Chart.Orders {
		stats.Points = append(stats.Points, &model.OrdersPoint{At: s.Chart.At(i), Orders: orders})
	}
	return stats
}
