package cli

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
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

func TestLoadtestVisitsThePageWhereThereIsOne(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	var others atomic.Int64
	var apiOnly atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/graphql" {
			if others.Add(1); apiOnly.Load() {
				http.NotFound(w, r)
				return
			}
		}
		s.App.Handler().ServeHTTP(w, r)
	}))
	defer proxy.Close()
	args := []string{"loadtest", "--url", proxy.URL, "--key", s.Key(domain.Owner), "--buyers", "10", "--stock", "3"}

	require.Contains(t, operate(t, 0, append(args, "--countdown", "1s")...), "3 bought, 7 sold out")
	require.GreaterOrEqual(t, others.Load(), int64(20), "each buyer fetches the HTML and the public state")

	apiOnly.Store(true)
	output := operate(t, 0, args...)
	require.Contains(t, output, "so the buyers only buy")
	require.Contains(t, output, "3 bought, 7 sold out")
}
