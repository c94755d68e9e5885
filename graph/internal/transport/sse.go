package transport

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/graph/internal/operation"
)

const eventStream = "text/event-stream"

// eventWriter sends server-sent events, as the graphql-sse protocol does with a connection for each operation.
type eventWriter struct {
	mu      sync.Mutex
	w       http.ResponseWriter
	control *http.ResponseController
	hangUp  context.CancelFunc
}

// serveEvents runs a call, unless it was refused.
func (r *request) serveEvents(ctx context.Context, w http.ResponseWriter, call *operation.Call, refused error) {
	r.CookieWriter = nil
	header := w.Header()
	header.Set("Content-Type", eventStream)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no") // Or nginx holds the events back.
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	events := &eventWriter{w: w, control: http.NewResponseController(w), hangUp: hangUp}
	// Ending the response writes once more.
	defer func() { _ = events.control.SetWriteDeadline(time.Now().Add(sendTimeout)) }()

	switch {
	case refused != nil:
		events.next(r.failure(ctx, refused))
	case !call.Is(ast.Subscription):
		events.next(r.server.Runner.Execute(ctx, call, operation.Timeout))
	case !r.follow(ctx, events, call):
		return // Without "complete" a client connects again.
	}
	events.send([]byte("event: complete\ndata:\n\n"))
}

// follow runs a subscription, and reports whether it is over for good.
func (r *request) follow(ctx context.Context, events *eventWriter, call *operation.Call) bool {
	stopping := r.server.streams.stopping
	defer context.AfterFunc(stopping, events.hangUp)()
	var revoked error
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer events.hangUp()
		revoked = r.watch(ctx, func() { events.send([]byte(":\n\n")) })
	})
	if failed := r.subscribe(ctx, call, events.next); failed != nil {
		events.next(&graphql.Response{Errors: failed})
	}
	cutOff := ctx.Err() != nil
	events.hangUp()
	watcher.Wait()
	if revoked != nil {
		events.next(r.failure(ctx, revoked))
		return true
	}
	return !cutOff
}

func (e *eventWriter) next(result *graphql.Response) {
	event := newBuffer()
	defer recycle(event)
	event.WriteString("event: next\ndata: ")
	writeResponse(event, result)
	event.WriteString("\n\n")
	e.send(event.Bytes())
}

func (e *eventWriter) send(event []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	_ = e.control.SetWriteDeadline(time.Now().Add(sendTimeout))
	if _, err := e.w.Write(event); err != nil || e.control.Flush() != nil {
		e.hangUp()
	}
	_ = e.control.SetWriteDeadline(time.Time{}) // On HTTP/2 its passing would end even an idle stream.
}
