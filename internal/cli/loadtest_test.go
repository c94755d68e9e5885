package cli

import (
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestLoadtestSellsExactlyTheStockAndEndsItsCampaign(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		require.Contains(t, operate(t, exitFailure, "loadtest", "--url", s.URL, "--key", s.Key(domain.Viewer)), "with the role owner")

		output := operate(t, 0, "loadtest", "--url", s.URL, "--key", s.Key(domain.Owner), "--buyers", "200", "--stock", "20", "--connections", "32")
		require.Contains(t, output, "20 bought, 180 sold out")
		require.Contains(t, output, "exactly 20 of 20 units were sold")
		require.Equal(t, 20, s.App.DB.Order.Query().CountX(t.Context()))
		require.Equal(t, domain.PhaseEnded, s.App.DB.Campaign.Query().OnlyX(t.Context()).Phase)
	})
}
