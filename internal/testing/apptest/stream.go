package apptest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
)

// maxEventBytes is more than any event of a test.
const maxEventBytes = 4 << 20

// Stream is a subscription. It is for the test's own goroutine, and closes when the test ends.
type Stream struct {
	// Close hangs up.
	Close  func()
	t      testing.TB
	events chan *Answer
}

func (c *Client) newStream() (*Stream, context.Context) {
	ctx, cancel := context.WithCancel(context.Background())
	c.t.Cleanup(cancel)
	return &Stream{Close: cancel, t: c.t, events: make(chan *Answer)}, ctx
}

func (s *Stream) deliver(ctx context.Context, body []byte) {
	select {
	case s.events <- newAnswer(s.t, body):
	case <-ctx.Done():
	}
}

// Next waits for an event, which may be an error. It gives nil once the server has ended the stream.
func (s *Stream) Next() *Answer {
	s.t.Helper()
	select {
	case event := <-s.events:
		return event
	case <-time.After(Patience):
		s.t.Fatal("the subscription has neither sent anything nor ended")
		return nil
	}
}

// Until skips events until one matches, and stops the test if the stream ends first.
func (s *Stream) Until(matches func(*Answer) bool) *Answer {
	s.t.Helper()
	last := "nothing"
	for giveUp := time.Now().Add(Patience); time.Now().Before(giveUp); {
		event := s.Next()
		if event == nil {
			break
		}
		if matches(event) {
			return event
		}
		last = event.Body
	}
	s.t.Fatalf("no event matched; the last was %s", last)
	return nil
}

// Subscribe subscribes over a WebSocket of its own, with the Authorization header in connection_init.
func (c *Client) Subscribe(query string, vars Vars) *Stream {
	c.t.Helper()
	stream, ctx := c.newStream()
	header := c.Header.Clone()
	header.Del("Authorization")
	conn, _, err := websocket.Dial(ctx, c.URL+"/graphql", &websocket.DialOptions{
		HTTPClient: c.HTTP, HTTPHeader: header, Subprotocols: []string{"graphql-transport-ws"},
	})
	require.NoError(c.t, err)
	conn.SetReadLimit(maxEventBytes)
	require.NoError(c.t, wsjson.Write(ctx, conn, Vars{"type": "connection_init", "payload": Vars{"Authorization": c.Header.Get("Authorization")}}))
	go func() {
		defer close(stream.events)
		defer conn.CloseNow() //nolint:errcheck // Either side may have closed it.
		for {
			var message struct {
				Type    string
				Payload json.RawMessage
			}
			if wsjson.Read(ctx, conn, &message) != nil {
				return
			}
			switch message.Type { // A write that fails shows in the next read.
			case "connection_ack":
				_ = wsjson.Write(ctx, conn, Vars{"type": "subscribe", "id": "1", "payload": Vars{"query": query, "variables": vars}})
			case "ping":
				_ = wsjson.Write(ctx, conn, Vars{"type": "pong"})
			case "next":
				stream.deliver(ctx, message.Payload)
			case "error":
				stream.deliver(ctx, []byte(`{"errors":`+string(message.Payload)+`}`))
				return
			case "complete":
				return
			}
		}
	}()
	return stream
}

// SubscribeSSE subscribes over server-sent events.
func (c *Client) SubscribeSSE(query string, vars Vars) *Stream {
	c.t.Helper()
	stream, ctx := c.newStream()
	body, err := json.Marshal(Vars{"query": query, "variables": vars})
	require.NoError(c.t, err)
	response, err := c.With("Accept", "text/event-stream").open(ctx, http.MethodPost, "/graphql", "application/json", bytes.NewReader(body))
	require.NoError(c.t, err)
	go func() {
		defer close(stream.events)
		defer response.Body.Close() //nolint:errcheck // Nothing more is wanted from it.
		lines := bufio.NewScanner(response.Body)
		lines.Buffer(nil, maxEventBytes)
		for lines.Scan() {
			// A request that is refused before the stream begins is answered in plain JSON.
			if data := bytes.TrimPrefix(lines.Bytes(), []byte("data: ")); bytes.HasPrefix(data, []byte("{")) {
				stream.deliver(ctx, data)
			}
		}
	}()
	return stream
}
