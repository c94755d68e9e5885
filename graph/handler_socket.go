package graph

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/internal/domain"
)

const (
	socketProtocol = "graphql-transport-ws"

	maxSocketOperations = 100
	maxOperationIDBytes = 128
	initTimeout         = 10 * time.Second
)

// The protocol's close codes.
const (
	closeBadMessage   websocket.StatusCode = 4400
	closeUnauthorized websocket.StatusCode = 4401
	closeForbidden    websocket.StatusCode = 4403
	closeBadProtocol  websocket.StatusCode = 4406
	closeInitTimeout  websocket.StatusCode = 4408
	closeDuplicateID  websocket.StatusCode = 4409
	closeSecondInit   websocket.StatusCode = 4429
)

var errSocketFull = domain.NewError(domain.RateLimited, "request.tooManyOperations", "Max", maxSocketOperations)

// socket speaks graphql-transport-ws.
type socket struct {
	*request
	conn       *websocket.Conn
	operations socketOperations
}

type socketMessage struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Payload json.RawMessage `json:"payload"`
}

func (r *request) serveSocket(ctx context.Context, w http.ResponseWriter) {
	r.writer = nil
	if err := r.identify(); err != nil {
		r.reject(w, statusOf(err), err)
		return
	}
	streams := r.handler.streams
	if !streams.sockets.take(r.identity.IsStaff()) {
		r.reject(w, http.StatusTooManyRequests, errFull)
		return
	}
	defer streams.sockets.free()
	// ServeHTTP has checked the origin.
	conn, err := websocket.Accept(w, r.http, &websocket.AcceptOptions{Subprotocols: []string{socketProtocol}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered.
	}
	defer conn.CloseNow() //nolint:errcheck // Either side may have closed it.
	conn.SetReadLimit(maxBodyBytes)
	s := &socket{request: r, conn: conn}
	if conn.Subprotocol() != socketProtocol {
		s.close(closeBadProtocol, "Use the subprotocol "+socketProtocol)
		return
	}

	defer context.AfterFunc(streams.stopping, func() {
		s.operations.drain(false)
		s.close(websocket.StatusGoingAway, "The server is stopping")
	})()
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	if s.greet(ctx) {
		watcher.Go(func() { s.guard(ctx) })
		s.listen(ctx)
	}
	cancel()
	s.operations.drain(true)
	watcher.Wait()
}

// greet takes connection_init, whose payload stands in for the headers that a browser cannot set.
func (s *socket) greet(ctx context.Context) bool {
	late := time.AfterFunc(initTimeout, func() { s.close(closeInitTimeout, "Connection initialisation timeout") })
	defer late.Stop()
	message, ok := s.read()
	if !ok {
		return false
	}
	var payload struct {
		Authorization string
		Headers       struct{ Authorization string }
	}
	if message.Type != "connection_init" {
		s.close(closeUnauthorized, "Unauthorized")
		return false
	}
	if len(message.Payload) > 0 && json.Unmarshal(message.Payload, &payload) != nil {
		s.close(closeBadMessage, `The payload must be like {"Authorization": "Bearer ..."}`)
		return false
	}
	if header := cmp.Or(payload.Authorization, payload.Headers.Authorization); header != "" {
		var err error
		if s.identity, err = s.handler.resolver.Auth.IdentifyBearer(ctx, header); err != nil {
			s.closeFor(s.failure(ctx, err).errors[0])
			return false
		}
	}
	s.send("connection_ack", "", nil)
	return true
}

func (s *socket) listen(ctx context.Context) {
	for {
		message, ok := s.read()
		if !ok {
			return
		}
		switch message.Type {
		case "subscribe":
			s.start(ctx, message)
		case "complete":
			s.operations.cancel(message.ID)
		case "ping":
			s.send("pong", "", nil)
		case "pong":
		case "connection_init":
			s.close(closeSecondInit, "Too many initialisation requests")
		default:
			s.close(closeBadMessage, "Unknown type of message")
		}
	}
}

// guard ends the connection once its credentials stop holding, or its client stops answering.
func (s *socket) guard(ctx context.Context) {
	revoked := s.watch(ctx, func() {
		go func() { // Waiting for the pong must not delay the next check.
			waiting, cancel := context.WithTimeout(ctx, keepAliveEvery)
			defer cancel()
			if s.conn.Ping(waiting) != nil {
				_ = s.conn.CloseNow()
			}
		}()
	})
	if revoked != nil {
		failed := s.failure(ctx, revoked).errors
		for _, id := range s.operations.drain(true) {
			s.fail(id, failed)
		}
		s.closeFor(failed[0])
	}
}

func (s *socket) start(ctx context.Context, message socketMessage) {
	var p params
	if message.ID == "" || len(message.ID) > maxOperationIDBytes || decodeJSON(message.Payload, &p) != nil {
		s.close(closeBadMessage, "A subscribe message needs an id and a payload with a query")
		return
	}
	if s.operations.has(message.ID) {
		s.close(closeDuplicateID, "A subscriber with this id already exists")
		return
	}
	var c call
	err := s.recheck(ctx)
	if err == nil {
		c, err = s.prepare(ctx, p)
	}
	if err == nil {
		err = s.operations.start(ctx, message.ID, c.is(ast.Subscription), func(ctx context.Context) func() { return s.run(ctx, message.ID, c) })
	}
	if err != nil {
		s.fail(message.ID, s.failure(ctx, err).errors)
	}
}

// run sends an operation's results, and gives back the sending of its last message.
func (s *socket) run(ctx context.Context, id string, c call) (finish func()) {
	next := func(result response) {
		if ctx.Err() == nil {
			s.send("next", id, result.writeTo)
		}
	}
	if !c.is(ast.Subscription) {
		next(s.execute(ctx, c, operationTimeout))
	} else if failed := s.subscribe(ctx, c, next); failed != nil {
		return func() { s.fail(id, failed) }
	}
	return func() { s.send("complete", id, nil) }
}

func (s *socket) read() (message socketMessage, ok bool) {
	_, text, err := s.conn.Read(context.Background()) // Closing the connection ends it.
	if err != nil {
		return message, false
	}
	if json.Unmarshal(text, &message) != nil {
		s.close(closeBadMessage, "The message is not valid")
		return message, false
	}
	return message, true
}

func (s *socket) fail(id string, failed gqlerror.List) {
	s.send("error", id, func(out *bytes.Buffer) { writeJSON(out, failed) })
}

// send closes the connection if it fails, which the reading side then sees.
func (s *socket) send(kind, id string, payload func(*bytes.Buffer)) {
	out := buffers.Get().(*bytes.Buffer)
	defer recycle(out)
	out.WriteString(`{"type":"`)
	out.WriteString(kind)
	out.WriteByte('"')
	if id != "" {
		out.WriteString(`,"id":`)
		writeJSON(out, id)
	}
	if payload != nil {
		out.WriteString(`,"payload":`)
		payload(out)
	}
	out.WriteByte('}')
	ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
	defer cancel()
	if s.conn.Write(ctx, websocket.MessageText, out.Bytes()) != nil {
		_ = s.conn.CloseNow()
	}
}

func (s *socket) closeFor(failure *gqlerror.Error) {
	code, status := failure.Extensions["code"].(domain.Code), websocket.StatusTryAgainLater
	if code == domain.Unauthenticated {
		status = closeForbidden
	}
	s.close(status, string(code)+": "+failure.Message)
}

func (s *socket) close(status websocket.StatusCode, reason string) {
	const maxReasonBytes = 123 // What fits in a close frame.
	_ = s.conn.Close(status, strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], ""))
}
