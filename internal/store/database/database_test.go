package database_test

import (
	"database/sql"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"doorbuster/ent"
	"doorbuster/ent/entry"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

func TestMigrationsMatchTheSchema(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		drift, err := db.Drift(t.Context())
		require.NoError(t, err)
		require.Empty(t, drift, "draft a migration: go run ./tools/draftmigration NAME")
	})
}

func TestServersMayStartTogether(t *testing.T) {
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		var starts errgroup.Group
		for range 4 {
			starts.Go(func() error {
				db, err := database.Open(t.Context(), cfg)
				if err != nil {
					return err
				}
				_, err = db.Order.Query().Count(t.Context())
				return errors.Join(err, db.Close())
			})
		}
		require.NoError(t, starts.Wait())
	})
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		require.NoError(t, dbtest.Open(t, cfg).Tx(t.Context(), func(tx *ent.Tx) error {
			_, err := tx.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
			return err
		}))
		_, err := database.Open(t.Context(), cfg)
		require.ErrorContains(t, err, "newer release")
	})
}

func TestOneServerForEachFolder(t *testing.T) {
	dir := t.TempDir()
	release, err := database.ClaimFolder(dir)
	require.NoError(t, err)
	_, err = database.ClaimFolder(dir)
	require.ErrorContains(t, err, "another Doorbuster server")
	require.NoError(t, release())
	release, err = database.ClaimFolder(dir)
	require.NoError(t, err)
	require.NoError(t, release())
}

func TestABadURLDoesNotShowThePassword(t *testing.T) {
	_, err := database.Open(t.Context(), database.Config{URL: "postgres://shop:hunter2@127.0.0.1:port/shop"})
	require.Error(t, err)
	require.NotContains(t, err.Error(), "hunter2")
}

var entries = database.Table[*ent.Entry]{Name: entry.Table, Columns: []database.Column[*ent.Entry]{
	{Name: "id", Cell: func(e *ent.Entry) any { return &e.ID }},
	{Name: "voucher_id", Cell: func(e *ent.Entry) any { return &e.VoucherID }},
	{Name: "buyer_id", Cell: func(e *ent.Entry) any { return &e.BuyerID }},
	{Name: "turn", Cell: func(e *ent.Entry) any { return &e.Turn }},
	{Name: "status", Cell: func(e *ent.Entry) any { return (*string)(&e.Status) }},
	{Name: "ticket", Cell: func(e *ent.Entry) any { return &e.Ticket }},
	{Name: "order_id", Cell: func(e *ent.Entry) any { return e.OrderID }},
	{Name: "created_at", Cell: func(e *ent.Entry) any { return &e.CreatedAt }},
}}

func TestBulkWritesKeepEveryValue(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		ctx := t.Context()
		buyers := []string{`a"b`, `c\d`, "{e,f}", "NULL", "null", " g ", "tab\tline\n", "券码😀", "'); DROP TABLE entries; --", "007", `["x"]`, ""}
		var rows []*ent.Entry
		for i, buyer := range buyers {
			row := &ent.Entry{ID: int64(i + 1), VoucherID: 7, BuyerID: buyer, Turn: 1, Status: domain.EntryWaiting,
				CreatedAt: time.Date(2027, 1, 2, 3, 4, 5, i*1000, time.UTC)}
			if i%2 == 1 {
				row.Ticket, row.OrderID = []byte{0, '"', '\\', byte(i)}, new(int64(9007199254740993))
			}
			rows = append(rows, row)
		}
		check := func() {
			stored, err := db.Entry.Query().Where(database.In(entry.FieldBuyerID, buyers)).Order(entry.ByID()).All(ctx)
			require.NoError(t, err)
			require.Len(t, stored, len(rows))
			for i, row := range rows {
				require.Equal(t, []any{row.BuyerID, row.Ticket, row.OrderID, row.Status}, []any{stored[i].BuyerID, stored[i].Ticket, stored[i].OrderID, stored[i].Status})
				require.True(t, row.CreatedAt.Equal(stored[i].CreatedAt))
			}
		}
		insert := func(rows []*ent.Entry) error {
			return db.SaleTx(ctx, func(tx *ent.Tx) error {
				_, err := entries.Insert(ctx, db, tx, rows)
				return err
			})
		}
		// A lone row sends each value as a parameter, and several send lists.
		require.NoError(t, errors.Join(insert(rows[:1]), insert(rows[1:2]), insert(rows[2:])))
		check()

		rows[0].Ticket, rows[1].OrderID, rows[2].Status = []byte{9}, nil, domain.EntryLeft
		require.NoError(t, db.SaleTx(ctx, func(tx *ent.Tx) error { return entries.Update(ctx, db, tx, rows) }))
		check()

		var found []string
		probe := database.Probe[*ent.Entry]{Table: entry.Table, Select: "t.buyer_id", Where: "t.voucher_id = %[1]s AND t.buyer_id = %[2]s", Keys: entries.Columns[1:3]}
		require.NoError(t, probe.Each(ctx, db, db.Sale, rows[1:], func(r *sql.Rows) error {
			found = append(found, "")
			return r.Scan(&found[len(found)-1])
		}))
		require.ElementsMatch(t, buyers[1:], found)

		require.True(t, database.IsDuplicate(insert(rows[:1])))
		require.ErrorContains(t, db.Tx(ctx, func(tx *ent.Tx) error { return entries.Update(ctx, db, tx, []*ent.Entry{{ID: 99}}) }), "updated 0 rows")
	})
}

func TestASnapshotDoesNotMove(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		ctx := t.Context()
		require.NoError(t, db.Snapshot(ctx, func(view *ent.Client) error {
			require.Zero(t, view.Merchant.Query().CountX(ctx))
			require.NoError(t, db.Tx(ctx, func(tx *ent.Tx) error { return tx.Merchant.Create().SetName("Cafe").Exec(ctx) }))
			require.Zero(t, view.Merchant.Query().CountX(ctx))
			return nil
		}))
		require.Equal(t, 1, db.Merchant.Query().CountX(ctx))
	})
}
