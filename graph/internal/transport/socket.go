package transport

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/coder/websocket"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/graph/internal/operation"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
)

const (
	socketProtocol = "graphql-transport-ws"

	maxSocketOperations = 100
	maxOperationIDBytes = 128
	initTimeout         = 10 * time.Second
	// messageTimeout runs from the first bytes of a message to its last.
	messageTimeout = 10 * time.Second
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
	r.CookieWriter = nil
	if err := r.identify(); err != nil {
		r.reject(ctx, w, statusOf(err), err)
		return
	}
	const handshakeCost = 5
	r.server.Runner.Gate.Charge(ctx, r.Class(overload.Update), handshakeCost)
	streams := r.server.streams
	if !streams.sockets.take(r.Identity.IsStaff()) {
		r.reject(ctx, w, http.StatusTooManyRequests, errFull)
		return
	}
	defer streams.sockets.free()
	conn, err := websocket.Accept(w, r.HTTP, &websocket.AcceptOptions{
		Subprotocols:       []string{socketProtocol},
		InsecureSkipVerify: true, // Server.serve has checked the origin.
	})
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
	message, ok := s.read(ctx)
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
		if s.Identity, err = s.server.Auth.IdentifyBearer(ctx, header); err != nil {
			s.closeFor(s.failure(ctx, err).Errors[0])
			return false
		}
	}
	s.send("connection_ack", "", nil)
	return true
}

func (s *socket) listen(ctx context.Context) {
	for {
		message, ok := s.read(ctx)
		if !ok {
			return
		}
		switch message.Type {
		case "subscribe":
			s.start(ctx, message)
		case "complete":
			s.operations.cancel(message.ID)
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
		s.expel(ctx, revoked)
	}
}

// expel closes the connection of a caller whose credentials no longer hold, once their mutations are answered.
// It sends no errors first: graphql-ws would end the subscriptions, where after a close it connects again with a
// fresh token and resumes them.
func (s *socket) expel(ctx context.Context, reason error) {
	s.operations.drain(false)
	s.closeFor(s.failure(ctx, reason).Errors[0])
}

func (s *socket) start(ctx context.Context, message socketMessage) {
	params, err := decodeParams(message.Payload)
	if message.ID == "" || len(message.ID) > maxOperationIDBytes || err != nil {
		s.close(closeBadMessage, "A subscribe message needs an id and a payload with a query")
		return
	}
	if s.operations.has(message.ID) {
		s.close(closeDuplicateID, "A subscriber with this id already exists")
		return
	}
	if err = s.recheck(ctx); domain.CodeOf(err) == domain.Unauthenticated {
		s.expel(ctx, err)
		return
	}
	var call *operation.Call
	if err == nil {
		call, err = s.server.Runner.Prepare(ctx, params)
	}
	if err == nil {
		run := func(ctx context.Context) func() { return s.run(ctx, message.ID, call) }
		err = s.operations.start(ctx, message.ID, call.Is(ast.Subscription), run)
	}
	if err != nil {
		s.fail(message.ID, s.failure(ctx, err).Errors)
	}
}

// run sends an operation's results, and gives back the sending of its last message.
func (s *socket) run(ctx context.Context, id string, call *operation.Call) (finish func()) {
	next := func(result *graphql.Response) {
		if ctx.Err() == nil {
			s.send("next", id, func(out *bytes.Buffer) { writeResponse(out, result) })
		}
	}
	if !call.Is(ast.Subscription) {
		next(s.server.Runner.Execute(ctx, call, operation.Timeout))
	} else if failed := s.subscribe(ctx, call, next); failed != nil {
		return func() { s.fail(id, failed) }
	}
	return func() { s.send("complete", id, nil) }
}

// read gives the next message but for ping and pong, which may come at any time, even before connection_init.
func (s *socket) read(ctx context.Context) (socketMessage, bool) {
	for {
		message, err := s.readAny(ctx)
		switch {
		case errors.Is(err, operation.ErrOverloaded):
			s.closeFor(s.failure(ctx, err).Errors[0])
			return message, false
		case err != nil:
			s.close(closeBadMessage, "The message is not valid") // If the connection is gone, this does nothing.
			return message, false
		case message.Type == "ping":
			s.send("pong", "", nil)
		case message.Type != "pong":
			return message, true
		}
	}
}

func (s *socket) readAny(ctx context.Context) (message socketMessage, err error) {
	_, text, err := s.conn.Reader(context.Background()) // Closing the connection ends it.
	if err != nil {
		return message, err
	}
	late := time.AfterFunc(messageTimeout, func() { _ = s.conn.CloseNow() })
	defer late.Stop()
	err = s.readBody(ctx, text, func(text []byte) error {
		late.Stop()
		return json.Unmarshal(text, &message)
	})
	s.server.Runner.Gate.Charge(ctx, s.Class(overload.Update), 1)
	return message, err
}

func (s *socket) fail(id string, failed gqlerror.List) {
	s.send("error", id, func(out *bytes.Buffer) { writeJSON(out, failed) })
}

// send closes the connection if it fails, which the reading side then sees.
func (s *socket) send(kind, id string, payload func(*bytes.Buffer)) {
	out := newBuffer()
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
	code, status := operation.CodeOf(failure), websocket.StatusTryAgainLater
	if code == domain.Unauthenticated {
		status = closeForbidden
	}
	s.close(status, string(code)+": "+failure.Message)
}

func (s *socket) close(status websocket.StatusCode, reason string) {
	const maxReasonBytes = 123 // What fits in a close frame.
	_ = s.conn.Close(status, strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], ""))
}
