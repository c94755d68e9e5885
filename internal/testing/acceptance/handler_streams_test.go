package acceptance_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

// rawSocket speaks graphql-transport-ws message by message.
type rawSocket struct {
	t      *testing.T
	ctx    context.Context
	conn   *websocket.Conn
	status int
}

func dialSocket(t *testing.T, c *apptest.Client) *rawSocket {
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	t.Cleanup(cancel)
	conn, response, err := websocket.Dial(ctx, c.URL+"/graphql", &websocket.DialOptions{
		HTTPClient: c.HTTP, HTTPHeader: c.Header, Subprotocols: []string{"graphql-transport-ws"},
	})
	require.NotNil(t, response, err)
	if err == nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return &rawSocket{t, ctx, conn, response.StatusCode}
}

const socketHello = `{"type":"connection_init"}`

func (s *rawSocket) send(messages ...string) *rawSocket {
	for _, message := range messages {
		require.NoError(s.t, s.conn.Write(s.ctx, websocket.MessageText, []byte(message)))
	}
	return s
}

// expect gives the next message's payload as text.
func (s *rawSocket) expect(kind, id string) string {
	s.t.Helper()
	var message struct {
		Type, ID string
		Payload  json.RawMessage
	}
	require.NoError(s.t, wsjson.Read(s.ctx, s.conn, &message))
	require.Equal(s.t, kind+" "+id, message.Type+" "+message.ID, "%s", message.Payload)
	return string(message.Payload)
}

func (s *rawSocket) closeStatus() websocket.StatusCode {
	for {
		if _, _, err := s.conn.Read(s.ctx); err != nil {
			return websocket.CloseStatus(err)
		}
	}
}

func subscribeMessage(id, query string) string {
	return `{"type":"subscribe","id":"` + id + `","payload":{"query":` + strconv.Quote(query) + `}}`
}

func stockOf(sale apptest.Sale) string {
	return `subscription { voucherChanged(id: ` + sale.VoucherID + `) { remaining } }`
}

func TestASocketRunsOperationsSideBySide(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	sale := s.Sale(nil, nil)
	socket := dialSocket(t, s.Anonymous()).send(socketHello, `{"type":"ping"}`, subscribeMessage("a", stockOf(sale)))
	socket.expect("connection_ack", "")
	socket.expect("pong", "")
	assert.JSONEq(t, `{"data":{"voucherChanged":{"remaining":10}}}`, socket.expect("next", "a"))

	for range 2 { // An ID is free again once it has ended.
		assert.Contains(t, socket.send(subscribeMessage("b", `{ serverTime }`)).expect("next", "b"), "serverTime")
		socket.expect("complete", "b")
		assert.Contains(t, socket.send(subscribeMessage("b", `{ staff { id } }`)).expect("error", "b"), "UNAUTHENTICATED")
		assert.Contains(t, socket.send(subscribeMessage("b", `subscription { voucherChanged(id: 0) { id } }`)).expect("error", "b"), "INVALID_INPUT")
	}
	s.Buyer("kim").Buy(sale.VoucherID, "k").OK()
	assert.Contains(t, socket.expect("next", "a"), `"remaining":9`)

	socket.send(`{"type":"complete","id":"a"}`)
	awaitSubscriptions(t, s, 0)
	socket.send(`{"type":"ping"}`).expect("pong", "")
}

func awaitSubscriptions(t *testing.T, s *apptest.Shop, n int) {
	t.Helper()
	apptest.Eventually(t, "the subscriptions are counted", func() bool {
		return strings.Contains(s.As(domain.Viewer).Get("/metrics").Body, "\ndoorbuster_subscriptions "+strconv.Itoa(n)+"\n")
	})
}

func TestASocketIsClosedWithTheProtocolsCodes(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	watch := subscribeMessage("a", stockOf(s.Sale(nil, nil)))
	for _, try := range []struct {
		status   websocket.StatusCode
		messages []string
	}{
		{4400, []string{"hello"}},
		{4400, []string{socketHello, `{"type":"start"}`}},
		{4400, []string{socketHello, `{"type":"subscribe","id":"a"}`}},
		{4401, []string{watch}},
		{4403, []string{`{"type":"connection_init","payload":{"authorization":"Bearer wrong"}}`}},
		{4409, []string{socketHello, watch, watch}},
		{4429, []string{socketHello, socketHello}},
	} {
		assert.Equal(t, try.status, dialSocket(t, s.Anonymous()).send(try.messages...).closeStatus(), try.messages)
	}
	awaitSubscriptions(t, s, 0)
}

func TestSubscriptionsAreCappedButStaffStillGetIn(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t, func(c *app.Config) { c.MaxSubscriptions = 101 })
	watch := stockOf(s.Sale(nil, nil))
	socket := dialSocket(t, s.Anonymous()).send(socketHello)
	socket.expect("connection_ack", "")
	for i := range 100 {
		socket.send(subscribeMessage(strconv.Itoa(i), watch)).expect("next", strconv.Itoa(i))
	}
	assert.Contains(t, socket.send(subscribeMessage("more", watch)).expect("error", "more"), "at most 100")

	last := s.Anonymous().SubscribeSSE(watch, nil)
	last.Next().OK()
	assert.Equal(t, domain.RateLimited, s.Anonymous().SubscribeSSE(watch, nil).Next().Code())
	assert.Equal(t, domain.RateLimited, s.Anonymous().Subscribe(watch, nil).Next().Code())
	s.As(domain.Viewer).Subscribe(watch, nil).Next().OK()

	last.Close()
	require.NoError(t, socket.conn.CloseNow())
	awaitSubscriptions(t, s, 1)
	s.Anonymous().Subscribe(watch, nil).Next().OK()
}

func TestIdleSocketsAreCappedToo(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t, func(c *app.Config) { c.MaxSubscriptions = 1 })
	assert.Equal(t, http.StatusSwitchingProtocols, dialSocket(t, s.Anonymous()).status)
	assert.Equal(t, http.StatusTooManyRequests, dialSocket(t, s.Anonymous()).status)
	assert.Equal(t, http.StatusSwitchingProtocols, dialSocket(t, s.As(domain.Viewer)).status)
}

func TestStreamsEndWhenTheirTokenExpires(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	watch, kim := stockOf(s.Sale(apptest.Vars{"endsAt": s.Clock.Now().AddDate(1, 0, 0)}, nil)), s.Buyer("kim")
	events := kim.SubscribeSSE(watch, nil)
	events.Next().OK()
	watching, idle := dialSocket(t, kim).send(socketHello, subscribeMessage("a", watch)), dialSocket(t, kim).send(socketHello)
	watching.expect("connection_ack", "")
	watching.expect("next", "a")
	idle.expect("connection_ack", "")

	s.Clock.Advance(48 * time.Hour)
	idle.send(subscribeMessage("a", watch))
	for _, socket := range []*rawSocket{idle, watching} {
		// After an "error" message, graphql-ws would not connect again with a fresh token.
		_, message, err := socket.conn.Read(socket.ctx)
		assert.Equal(t, websocket.StatusCode(4403), websocket.CloseStatus(err), "%s", message)
	}
	assert.Equal(t, domain.Unauthenticated, events.Next().Code())
	assert.Nil(t, events.Next())
}

func TestASocketTakesPingAndPongBeforeItsGreeting(t *testing.T) {
	t.Parallel()
	socket := dialSocket(t, apptest.Embedded(t).Anonymous()).send(`{"type":"ping"}`, `{"type":"pong"}`, socketHello)
	socket.expect("pong", "")
	socket.expect("connection_ack", "")
}

func TestEventsComeByGetAndOnlyToThoseWhoAskForNothingElse(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	path := "/graphql?query=" + url.QueryEscape(`{ __typename }`)
	assert.Equal(t, "event: next\ndata: {\"data\":{\"__typename\":\"Query\"}}\n\nevent: complete\ndata:\n\n",
		s.Anonymous().With("Accept", "text/event-stream").Get(path).Body)
	s.Anonymous().With("Accept", "application/json, text/event-stream").Get(path).OK()
}

func TestStoppingTellsSubscribersToComeBack(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	watch := stockOf(s.Sale(nil, nil))
	socket := dialSocket(t, s.Anonymous()).send(socketHello, subscribeMessage("a", watch))
	socket.expect("connection_ack", "")
	socket.expect("next", "a")
	request, err := http.NewRequestWithContext(socket.ctx, http.MethodGet, s.URL+"/graphql?query="+url.QueryEscape(watch), nil)
	require.NoError(t, err)
	request.Header.Set("Accept", "text/event-stream")
	events, err := s.Anonymous().HTTP.Do(request)
	require.NoError(t, err)
	defer events.Body.Close() //nolint:errcheck // It is read to its end.

	go s.Stop()
	_, _, err = socket.conn.Read(socket.ctx)
	assert.Equal(t, websocket.StatusGoingAway, websocket.CloseStatus(err))
	text, err := io.ReadAll(events.Body)
	require.NoError(t, err)
	assert.Contains(t, string(text), `"remaining":10`)
	assert.NotContains(t, string(text), "complete")
	s.Stop()
	assert.NotContains(t, s.Log(), "cut off")
}
