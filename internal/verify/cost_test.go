package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

const vouchers, oldOrders, newOrders = 50, 1000, 1000

// afterASale makes a shop whose statistics know of no pending order, and then adds many.
func afterASale(t *testing.T, cfg database.Config) *database.DB {
	db := dbtest.Open(t, cfg)
	const count = "WITH RECURSIVE n (i) AS (SELECT %d UNION ALL SELECT i + 1 FROM n WHERE i < %d) "
	const orders = count + `INSERT INTO orders (id, voucher_id, buyer_id, slot, status, source, title, price_minor, currency,
		created_at, refund_due, version) SELECT i, 1 + i %% %d, 'b' || i, 1, '%s', 'DRAW', '', 0, 'USD', starts_at, false, 1 FROM n, campaigns`
	statements := []string{
		`INSERT INTO campaigns (phase, starts_at, ends_at, allocation, waiting_list, invited_only, name, search_name, description,
			time_zone, created_at) VALUES ('', '2027-01-01', '2027-01-01', '', false, false, '', '', '', '', '2027-01-01')`,
		fmt.Sprintf(count+`INSERT INTO vouchers (campaign_id, phase, starts_at, ends_at, allocation, waiting_list, invited_only, title,
			description, price_minor, currency, per_buyer_limit, hold_seconds, code_source, stock, remaining)
			SELECT id, '', starts_at, ends_at, '', false, false, '', '', 0, 'USD', 1, 1, 'GENERATED', 0, 0 FROM n, campaigns`, 1, vouchers),
		fmt.Sprintf(orders, 1, oldOrders, vouchers, "CONFIRMED"),
		"ANALYZE",
		fmt.Sprintf(orders, oldOrders+1, oldOrders+newOrders, vouchers, "PENDING"),
	}
	if cfg.URL != "" {
		statements = append([]string{"ALTER TABLE orders SET (autovacuum_enabled = off)"}, statements...)
	}
	for _, statement := range statements {
		require.NoError(t, db.Tx(t.Context(), func(tx *ent.Tx) error {
			_, err := tx.ExecContext(t.Context(), statement)
			return err
		}))
	}
	return db
}

// step is a node of PostgreSQL's plan.
type step struct {
	Rows    float64 `json:"Actual Rows"`
	Loops   float64 `json:"Actual Loops"`
	Removed float64 `json:"Rows Removed by Join Filter"`
	Plans   []step
}

// mostRows is how many rows the plan's busiest step handled.
func (s step) mostRows() float64 {
	most := (s.Rows + s.Removed) * s.Loops
	for _, child := range s.Plans {
		most = max(most, child.mostRows())
	}
	return most
}

func rowsHandled(t *testing.T, view *ent.Client, r rule) float64 {
	rows, err := view.QueryContext(t.Context(), "EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) "+r.statement())
	require.NoError(t, err)
	defer func() { require.NoError(t, rows.Close()) }()
	var text []byte
	var plans []struct{ Plan step }
	require.True(t, rows.Next())
	require.NoError(t, rows.Scan(&text))
	require.NoError(t, json.Unmarshal(text, &plans))
	return plans[0].Plan.mostRows()
}

// innerScans lists the tables that SQLite would read whole for each row of another.
func innerScans(t *testing.T, view *ent.Client, r rule) (scans []string) {
	rows, err := view.QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+r.statement())
	require.NoError(t, err)
	defer func() { require.NoError(t, rows.Close()) }()
	inLoop := map[int]bool{}
	for rows.Next() {
		var id, parent, cost int
		var detail, verb string
		require.NoError(t, rows.Scan(&id, &parent, &cost, &detail))
		_, _ = fmt.Sscan(detail, &verb)
		if verb == "SCAN" && inLoop[parent] {
			scans = append(scans, detail)
		}
		inLoop[parent] = inLoop[parent] || verb == "SCAN" || verb == "SEARCH"
		inLoop[id] = verb == "CORRELATED"
	}
	return scans
}

func TestEveryRuleIsLinearWithStaleStatistics(t *testing.T) {
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		const allRows = float64(vouchers + oldOrders + newOrders)
		db := afterASale(t, cfg)
		require.NoError(t, db.Snapshot(t.Context(), func(view *ent.Client) error {
			if cfg.URL == "" {
				for _, r := range rules {
					assert.Empty(t, innerScans(t, view, r), r.sentence)
				}
				return nil
			}
			var unguided float64
			for _, r := range rules {
				unguided = max(unguided, rowsHandled(t, view, r))
			}
			assert.Greater(t, unguided, 10*allRows, "left to itself, PostgreSQL should loop, or this shop proves nothing")
			require.NoError(t, db.PlanForWholeTables(t.Context(), view))
			for _, r := range rules {
				assert.LessOrEqual(t, rowsHandled(t, view, r), allRows, r.sentence)
			}
			return nil
		}))
	})
}

func TestACheckShowsProgressAndCanBeStopped(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var seen []int
		_, err := CheckWithProgress(ctx, db, func(rule, total int) {
			require.Len(t, rules, total)
			if seen = append(seen, rule); rule == 3 {
				stop()
			}
		})
		require.ErrorContains(t, err, "stopped before every rule")
		require.Equal(t, []int{1, 2, 3}, seen)
	})
}
