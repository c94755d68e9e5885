package app_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/graph/graphtest"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/testenv"
)

func TestPagesAreMountedAndThePlaygroundCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	for _, path := range []string{"/", "/admin/orders", "/sale/1", "/playground"} {
		page := s.Anonymous().Get(path)
		assert.Equal(t, http.StatusOK, page.Status, path)
		assert.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'none'", path)
	}
	without := s.Second(func(c *app.Config) { c.NoPlayground = true })
	assert.Equal(t, http.StatusNotFound, without.Anonymous().Get("/playground").Status)
}

func TestReadinessFollowsTheDatabaseAndHealthDoesNot(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	assert.Equal(t, "ok\n", s.Anonymous().Get("/readyz").Body)

	require.NoError(t, s.App.Redis.UniversalClient.Close())
	assert.Equal(t, "ok\n", s.Anonymous().Get("/readyz").Body, "a sale goes on without Redis")

	require.ErrorContains(t, s.App.Close(), "client is closed")
	assert.Equal(t, http.StatusServiceUnavailable, s.Anonymous().Get("/readyz").Status)
	assert.Equal(t, http.StatusOK, s.Anonymous().Get("/healthz").Status)
}

func TestMetricsCountPurchasesAndAreNotPublic(t *testing.T) {
	t.Parallel()
	port, err := testenv.FreePort()
	require.NoError(t, err)
	private := fmt.Sprint("127.0.0.1:", port)
	s := apptest.Embedded(t, func(c *app.Config) { c.MetricsListen = private })
	sale := s.Sale(nil, apptest.Vars{"stock": 1})
	for _, buyer := range []string{"kim", "lee", "sam"} {
		s.Buyer(buyer).Buy(sale.VoucherID, "k")
	}
	s.Anonymous().Do(`query Private { nothing }`, nil)

	assert.Equal(t, http.StatusUnauthorized, s.Anonymous().Get("/metrics").Status)
	assert.Equal(t, http.StatusForbidden, s.Buyer("kim").Get("/metrics").Status)
	assert.Equal(t, http.StatusForbidden, s.As(domain.Cashier).Get("/metrics").Status)
	scraper := apptest.Remote(t, "http://"+private, "").Anonymous()
	assert.Equal(t, http.StatusNotFound, scraper.Get("/admin").Status)
	for _, text := range []string{s.As(domain.Viewer).Get("/metrics").Body, scraper.Get("/metrics").Body} {
		for _, line := range []string{
			`doorbuster_purchases_total{outcome="order"} 1`, `doorbuster_purchases_total{outcome="sold_out"} 2`,
			`doorbuster_purchase_duration_seconds_count{result="order"} 1`, `doorbuster_graphql_errors_total{code="invalid_input"} 1`,
			"doorbuster_batch_size_count", "doorbuster_queue_depth 0", "doorbuster_lock_failures_total 0",
			"doorbuster_webhook_backlog 0", "go_sql_in_use_connections{",
		} {
			assert.Contains(t, text, "\n"+line)
		}
		assert.NotRegexp(t, `"(kim|Private)"`, text)
	}
}

func TestSlowClientsAreCutOff(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	stall := func(sent string) net.Conn {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		require.NoError(t, conn.SetDeadline(time.Now().Add(apptest.Patience)))
		_, err = io.WriteString(conn, sent)
		require.NoError(t, err)
		return conn
	}
	dial := func() *websocket.Conn {
		conn, _, err := websocket.Dial(ctx, s.URL+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.CloseNow() })
		return conn
	}
	sale := s.Sale(nil, apptest.Vars{"description": strings.Repeat("券", 5000)})
	watch := `subscription { voucherChanged(id: ` + sale.VoucherID + `) { remaining } }`
	patient := []*apptest.Stream{s.Anonymous().Subscribe(watch, nil), s.Anonymous().SubscribeSSE(watch, nil)}
	for _, stream := range patient {
		stream.Next().OK()
	}
	awaitSubscriptions := func(n int) {
		apptest.Eventually(t, fmt.Sprint(n, " subscriptions are open"), func() bool {
			return strings.Contains(s.As(domain.Viewer).Get("/metrics").Body, fmt.Sprint("\ndoorbuster_subscriptions ", n, "\n"))
		})
	}

	const head = "POST /graphql HTTP/1.1\r\nHost: test\r\nContent-Type: application/json\r\n"
	silent, inHeaders, inBody := stall(""), stall(head), stall(head+"Content-Length: 100\r\n\r\n{")
	ungreeted, deaf := dial(), dial()
	require.NoError(t, wsjson.Write(ctx, deaf, apptest.Vars{"type": "connection_init"}))
	ask := func(id int, query string) {
		require.NoError(t, wsjson.Write(ctx, deaf, apptest.Vars{"type": "subscribe", "id": fmt.Sprint(id), "payload": apptest.Vars{"query": query}}))
	}
	ask(0, watch)
	awaitSubscriptions(3)
	copies := graphtest.AliasedTimes(30, "description")
	for i := range 40 { // The answers are more than the network holds, and cheap to make.
		ask(i+1, `{ voucher(id: `+sale.VoucherID+`) {`+copies+` } }`)
	}

	for conn, want := range map[net.Conn]string{silent: "", inHeaders: "", inBody: "HTTP/1.1 408"} {
		text, err := io.ReadAll(conn)
		require.NoError(t, err)
		assert.True(t, bytes.HasPrefix(text, []byte(want)), "%s", text)
	}
	_, _, err := ungreeted.Read(ctx)
	assert.EqualValues(t, 4408, websocket.CloseStatus(err))
	awaitSubscriptions(2)
	s.Buyer("kim").Buy(sale.VoucherID, "k").OK()
	for _, stream := range patient {
		stream.Until(func(event *apptest.Answer) bool { return event.Int("voucherChanged.remaining") == 9 })
	}
}
