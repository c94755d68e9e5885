package database_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/lib/pq"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

func openPlain(t *testing.T, url string) *sql.DB {
	t.Helper()
	pool, err := sql.Open("postgres", url)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, pool.Close()) })
	return pool
}

func parseURL(t *testing.T, address string) *url.URL {
	t.Helper()
	location, err := url.Parse(address)
	require.NoError(t, err)
	return location
}

func addMerchant(ctx context.Context, db *database.DB) error {
	return db.SaleTx(ctx, func(tx *ent.Tx) error { return tx.Merchant.Create().SetName(rand.Text()).Exec(ctx) })
}

func TestURLsAreReadAsPsqlReadsThem(t *testing.T) {
	for address, want := range map[string]string{
		"postgres://u:p%40'x@a:1,b:2/shop":                 "u p@'x shop a:1 b:2 prefer",
		"postgresql://u@a,[::1]:2,c/shop?sslmode=disable":  "u  shop a:5432 ::1:2 c:5432 disable",
		"postgres://u@a,b:7/shop?ssl=true":                 "u  shop a:7 b:7 require",
		"postgres://u@[::1]/shop?client_encoding=LATIN1":   "u  shop ::1:5432 prefer",
		"postgres://u@%2Frun%2Fdb/shop":                    "u  shop /run/db:5432 disable",
		"postgres:///shop?host=a&port=9&user=u":            "u  shop a:9 prefer",
		"host=a user=u dbname=shop requiressl=1 gsslib=no": "u  shop a:5432 require",
	} {
		settings, err := database.ParsePostgresURL(address, textLog(&strings.Builder{}))
		require.NoError(t, err, address)
		got := fmt.Sprintf("%s %s %s %s:%d", settings.User, settings.Password, settings.Database, settings.Host, settings.Port)
		for _, host := range settings.Multi {
			got += fmt.Sprintf(" %s:%d", host.Host, host.Port)
		}
		require.Equal(t, want, got+" "+string(settings.SSLMode), address)
		require.Empty(t, settings.Runtime, address)
	}
}

func TestClientSettingsThatTheDriverLacksAreNamedInAWarning(t *testing.T) {
	t.Setenv("PGGSSENCMODE", "disable")
	var log strings.Builder
	_, err := database.ParsePostgresURL("postgres://u@a/shop", textLog(&log))
	require.NoError(t, err)
	require.Contains(t, log.String(), "setting=PGGSSENCMODE")

	address := testenv.Postgres(t) + "&channel_binding=require&keepalives_idle=30&sslpassword=hunter2&application_name=till"
	db := dbtest.Open(t, database.Config{URL: address, Log: textLog(&log)})
	require.Equal(t, "till", queryText(t, db, "SHOW application_name"))
	for _, name := range []string{"channel_binding", "keepalives_idle", "sslpassword"} {
		require.Contains(t, log.String(), "setting="+name)
	}
	require.NotContains(t, log.String(), "hunter2")
}

func TestASilentFirstHostIsPassedOver(t *testing.T) {
	t.Parallel()
	address := testenv.Postgres(t)
	silent, err := net.Listen("tcp", "127.0.0.1:0") // It never accepts, so the handshake gets no answer.
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, silent.Close()) })
	db := dbtest.Open(t, database.Config{URL: strings.Replace(address, "@", "@"+silent.Addr().String()+",", 1)})
	require.NoError(t, addMerchant(t.Context(), db))
}

func TestAStandbyIsAnOutageThatEndsWithItsPromotion(t *testing.T) {
	t.Parallel()
	testenv.RequireServers(t)
	server, err := testenv.StartPostgres(testenv.PostgresOptions{})
	require.NoError(t, err)
	t.Cleanup(server.Close)
	ctx, db := t.Context(), dbtest.Open(t, database.Config{URL: server.URL()})
	require.NoError(t, server.RestartAsStandby())

	require.Equal(t, domain.Unavailable, domain.CodeOf(addMerchant(ctx, db)))
	require.ErrorContains(t, db.Ready(ctx), "standby")
	reader := dbtest.Open(t, database.Config{URL: server.URL(), ReadOnly: true})
	require.Equal(t, "true", queryText(t, reader, "SELECT pg_promote()::text"))
	require.NoError(t, addMerchant(ctx, db))
	require.NoError(t, db.Ready(ctx))
}

func TestADatabaseThatCannotHoldAllTextIsRefused(t *testing.T) {
	t.Parallel()
	location := parseURL(t, testenv.Postgres(t))
	admin, name := openPlain(t, location.String()), pq.QuoteIdentifier(location.Path[1:]+"_1")
	_, err := admin.Exec("CREATE DATABASE " + name + " ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := admin.Exec("DROP DATABASE " + name + " WITH (FORCE)")
		require.NoError(t, err)
	})
	location.Path += "_1"
	_, err = database.Open(t.Context(), database.Config{URL: location.String()})
	require.ErrorContains(t, err, "encoding is LATIN1")
}

func TestEndingASnapshotEndsItsStatement(t *testing.T) {
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		db := dbtest.Open(t, cfg)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		require.Error(t, db.Snapshot(ctx, func(view *ent.Client) error {
			time.AfterFunc(100*time.Millisecond, stop)
			_, err := view.ExecContext(ctx, "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n")
			return err
		}))
		if cfg.URL != "" {
			require.Equal(t, "0", queryText(t, db, `SELECT count(*) FROM pg_stat_activity
				WHERE datname = current_database() AND state = 'active' AND query LIKE 'WITH RECURSIVE%'`))
		}
	})
}
