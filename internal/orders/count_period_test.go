package orders_test

import (
	"encoding/json"
	"testing"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

func TestCountingARecentPeriodReadsOnlyThatPeriod(t *testing.T) {
	t.Parallel()
	const n, recent = 10_000, 1000
	db := dbtest.Open(t, database.Config{URL: testenv.Postgres(t)})
	store(t, db, n)
	_, err := db.ExecContext(t.Context(), "ANALYZE")
	require.NoError(t, err)
	watched := &spy{Driver: entsql.OpenDB(dialect.Postgres, db.Pools()["general"]), explain: "EXPLAIN (ANALYZE, FORMAT JSON)"}
	db.Client = ent.NewClient(ent.Driver(watched))

	since := new(moment(n-recent, n))
	for _, filter := range []domain.OrderFilter{{PaidFrom: since}, {PaidFrom: since, RefundDue: new(false)}} {
		count, err := orders.New(db).Count(t.Context(), domain.System(), filter)
		require.NoError(t, err)
		require.NotZero(t, *count)
		require.Len(t, expected(filter, n), *count)
		var plans []struct{ Plan planNode }
		require.NoError(t, json.Unmarshal([]byte(watched.plan), &plans))
		require.LessOrEqual(t, plans[0].Plan.rowsRead(), float64(3*recent), watched.plan)
	}
}
