package orders_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

const pageRows = 20

type listing struct {
	name   string
	filter domain.OrderFilter
	// index is the one that SQLite must start from.
	index string
}

func listings(n int) []listing {
	const byVoucher = "order_voucher_id_status_id"
	type filter = domain.OrderFilter
	past := new(moment(n/3, n))
	return []listing{
		{"all", filter{}, ""},
		{"old-campaign", filter{CampaignID: new(oldCampaign)}, byVoucher},
		{"wide-campaign", filter{CampaignID: new(wideCampaign)}, byVoucher},
		{"voucher", filter{VoucherID: new(int64(1))}, byVoucher},
		{"merchant", filter{MerchantID: new(merchant)}, byVoucher},
		{"rare-status", filter{Status: []domain.OrderStatus{domain.Cancelled, domain.Expired}}, byVoucher},
		{"common-status", filter{Status: []domain.OrderStatus{domain.Confirmed}}, byVoucher},
		{"settled", filter{CampaignID: new(oldCampaign), RefundDue: new(false)}, byVoucher},
		{"buyer", filter{BuyerID: new("regular-1")}, "order_buyer_id"},
		{"buyer-in-campaign", filter{BuyerID: new("buyer-101"), CampaignID: new(oldCampaign)}, "order_buyer_id"},
		{"reference", filter{PaymentReference: new("pay-3")}, "payment_reference"},
		{"refunds-due", filter{RefundDue: new(true)}, "order_refund_due"},
		{"paid", filter{PaidFrom: &opening, PaidUntil: past}, "payment_reported_at"},
		{"paid-since", filter{PaidFrom: &opening}, "payment_reported_at"},
		{"redeemed", filter{RedeemedFrom: &opening, RedeemedUntil: past}, "order_redeemed_at"},
		{"redeemed-at-merchant", filter{MerchantID: new(merchant), RedeemedUntil: past}, "order_redeemed_at"},
		{"paid-at-merchant", filter{MerchantID: new(merchant), PaidUntil: past}, "payment_reported_at"},
		{"paid-and-cancelled", filter{Status: []domain.OrderStatus{domain.Cancelled}, PaidFrom: &opening}, byVoucher},
		{"paid-in-tiny-campaign", filter{CampaignID: new(tinyCampaign), PaidFrom: &opening}, byVoucher},
	}
}

// spy has each query explained before it runs, on the same connection, and keeps the last plan.
type spy struct {
	*entsql.Driver
	explain string
	plan    string
}

func (s *spy) Query(ctx context.Context, query string, args, rows any) error {
	return s.query(ctx, s.Driver, query, args, rows)
}

func (s *spy) query(ctx context.Context, on dialect.ExecQuerier, query string, args, rows any) error {
	var plan entsql.Rows
	if err := on.Query(ctx, s.explain+" "+query, args, &plan); err != nil {
		return err
	}
	columns, err := plan.Columns()
	for s.plan = ""; err == nil && plan.Next(); {
		var last string
		err = plan.Scan(slices.Repeat([]any{&last}, len(columns))...)
		s.plan += last + "\n"
	}
	return errors.Join(err, plan.Err(), plan.Close(), on.Query(ctx, query, args, rows))
}

func (s *spy) BeginTx(ctx context.Context, options *entsql.TxOptions) (dialect.Tx, error) {
	tx, err := s.Driver.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	return spiedTx{tx.(*entsql.Tx), s}, nil
}

type spiedTx struct {
	*entsql.Tx
	spy *spy
}

func (t spiedTx) Query(ctx context.Context, query string, args, rows any) error {
	return t.spy.query(ctx, t.Tx, query, args, rows)
}

type planNode struct {
	Table    string  `json:"Relation Name"`
	Rows     float64 `json:"Actual Rows"`
	Rejected float64 `json:"Rows Removed by Filter"`
	Loops    float64 `json:"Actual Loops"`
	Plans    []planNode
}

func (p planNode) rowsRead() (n float64) {
	if p.Table == "orders" || p.Table == "payments" {
		n = (p.Rows + p.Rejected) * p.Loops
	}
	for _, child := range p.Plans {
		n += child.rowsRead()
	}
	return n
}

// eachPlan runs the first two pages of each list, and checks how each was read.
func eachPlan(t *testing.T, db *database.DB, name, explain string, n int, check func(list listing, plan string)) {
	t.Helper()
	watched := &spy{Driver: entsql.OpenDB(name, db.Pools()["general"]), explain: explain}
	db.Client = ent.NewClient(ent.Driver(watched))
	for _, list := range listings(n) {
		want, request := expected(list.filter, n), domain.PageRequest{First: pageRows}
		for ids := range slices.Chunk(want[:min(len(want), 2*pageRows)], pageRows) {
			page, err := orders.New(db).List(t.Context(), domain.System(), list.filter, request)
			require.NoError(t, err)
			require.Len(t, page.Rows, len(ids), list.name)
			request.After = page.Rows[len(ids)-1].ID
			require.Equal(t, ids[len(ids)-1], request.After, list.name)
			check(list, watched.plan)
		}
	}
}

func TestAPageReadsFewRowsOnPostgres(t *testing.T) {
	t.Parallel()
	const n, mostRows = 20_000, 500
	db := dbtest.Open(t, database.Config{URL: testenv.Postgres(t)})
	run := func(statement string) {
		_, err := db.ExecContext(t.Context(), statement)
		require.NoError(t, err)
	}
	run("ALTER TABLE orders SET (autovacuum_enabled = off); ALTER TABLE payments SET (autovacuum_enabled = off)")
	store(t, db, n)
	// A sale fills the tables faster than statistics are gathered.
	for _, statistics := range []string{"none", "fresh"} {
		if statistics == "fresh" {
			run("ANALYZE")
		}
		eachPlan(t, db, dialect.Postgres, "EXPLAIN (ANALYZE, FORMAT JSON)", n, func(list listing, plan string) {
			var plans []struct{ Plan planNode }
			require.NoError(t, json.Unmarshal([]byte(plan), &plans))
			if read := plans[0].Plan.rowsRead(); read == 0 || read > mostRows {
				t.Errorf("%s, statistics %s: read %.0f rows\n%s", list.name, statistics, read, plan)
			}
		})
	}
}

func TestAPageStartsFromItsIndexOnSQLite(t *testing.T) {
	t.Parallel()
	const n = 12_000
	db := dbtest.Open(t, database.Config{DataDir: t.TempDir()})
	store(t, db, n)
	eachPlan(t, db, dialect.SQLite, "EXPLAIN QUERY PLAN", n, func(list listing, plan string) {
		if list.index != "" {
			assert.Contains(t, plan, "INDEX "+list.index, list.name)
			assert.NotRegexp(t, `SCAN (orders|payments|found)\n`, plan, list.name)
		}
		if list.index == "" || strings.HasSuffix(list.index, "_at") {
			assert.NotContains(t, plan, "B-TREE FOR ORDER BY", "%s sorts every match", list.name)
		}
	})
}

// BenchmarkFirstPage times each list with a thousand orders stored, and with a million.
func BenchmarkFirstPage(b *testing.B) {
	for _, kind := range []string{"sqlite", "postgres"} {
		for _, n := range []int{1000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", kind, n), func(b *testing.B) {
				cfg := database.Config{DataDir: b.TempDir()}
				if kind == "postgres" {
					cfg.URL = testenv.Postgres(b)
				}
				db := dbtest.Open(b, cfg)
				store(b, db, n)
				for _, list := range listings(n) {
					b.Run(list.name, func(b *testing.B) {
						for b.Loop() {
							page, err := orders.New(db).List(b.Context(), domain.System(), list.filter, domain.PageRequest{First: pageRows})
							require.NoError(b, err)
							require.NotEmpty(b, page.Rows)
						}
					})
				}
			})
		}
	}
}
