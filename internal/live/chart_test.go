package live

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

var opening = time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC)

func countAt(s *Service, campaignID int64, orders map[time.Duration]int) {
	for after, n := range orders {
		s.CountOrders(campaignID, opening.Add(after), n)
	}
}

func TestAFinishedSaleIsChartedWholeInTheFinestStepsThatFit(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		s := New(Config{DB: db})
		for i, c := range []struct {
			orders map[time.Duration]int
			want   Chart
		}{
			{nil, Chart{StepSeconds: 1}},
			{map[time.Duration]int{58 * time.Second: 7, 61 * time.Second: 2}, Chart{opening.Add(58 * time.Second), 1, []int64{7, 0, 0, 2}}},
			{map[time.Duration]int{0: 7, time.Second: 1, 10 * time.Minute: 2}, Chart{opening, 60, []int64{0: 8, 10: 2}}},
			{map[time.Duration]int{time.Minute: 7, 2 * time.Minute: 1, 11 * time.Hour: 2}, Chart{opening, 3600, []int64{0: 8, 11: 2}}},
		} {
			id := int64(i + 1)
			countAt(s, id, c.orders)
			require.NoError(t, s.flush(t.Context()))
			chart, err := s.wholeSale(t.Context(), id)
			require.NoError(t, err)
			assert.Equal(t, c.want, chart)
		}
	})
}

func TestCountsAddUpOverServersAndOutlastAFailedFlush(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		one, two := New(Config{DB: db}), New(Config{DB: db})
		countAt(one, 1, map[time.Duration]int{0: 3, 2 * time.Second: 1})
		countAt(two, 1, map[time.Duration]int{0: 4})
		over, cancel := context.WithCancel(t.Context())
		cancel()
		require.Error(t, one.flush(over))
		for _, s := range []*Service{one, two, one} {
			require.NoError(t, s.flush(t.Context()))
		}

		sale := &ent.Campaign{ID: 1, StartsAt: opening}
		chart, err := two.latestSeconds(t.Context(), sale, opening.Add(3*time.Second))
		require.NoError(t, err)
		assert.Equal(t, Chart{opening, 1, []int64{7, 0, 1, 0}}, chart)
		chart, err = two.latestSeconds(t.Context(), sale, opening.Add(121*time.Second))
		require.NoError(t, err)
		assert.Equal(t, Chart{opening.Add(2 * time.Second), 1, []int64{0: 1, 119: 0}}, chart)
	})
}

func TestPruningSparesTheOpeningThePeakAndTheLatestSeconds(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		s := New(Config{DB: db, Clock: func() time.Time { return opening.Add(time.Hour) }})
		countAt(s, 1, map[time.Duration]int{0: 1, 20 * time.Minute: 2, 30 * time.Minute: 9, 40 * time.Minute: 3, 59 * time.Minute: 4})
		require.NoError(t, s.flush(t.Context()))
		require.NoError(t, s.prune(t.Context()))

		seconds, err := s.chart(t.Context(), 1, bySecond, opening.Unix(), opening.Unix()+59*60)
		require.NoError(t, err)
		assert.Equal(t, []int64{0: 1, 30 * 60: 9, 59 * 60: 4}, seconds.Orders)
		whole, err := s.wholeSale(t.Context(), 1)
		require.NoError(t, err)
		assert.Equal(t, []int64{0: 1, 20: 2, 30: 9, 40: 3, 59: 4}, whole.Orders)
	})
}
