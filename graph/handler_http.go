package graph

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/internal/domain"
)

const (
	// operationTimeout bounds a query or mutation that carries no file.
	operationTimeout = 30 * time.Second

	// A client that is still sending does not see its refusal if the connection is reset, so some of the rest of
	// the body is thrown away first.
	maxDiscardBytes = 16 << 20
	discardTimeout  = 2 * time.Second

	maxPooledBytes = 64 << 10
)

var (
	errBodyTooLarge = domain.NewError(domain.TooComplex, "request.bodyTooLarge")
	errSlowBody     = badRequest("request.bodyTooSlow")
	errCutBody      = badRequest("request.bodyCutShort")
	errContentType  = badRequest("request.wrongContentType")
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func recycle(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxPooledBytes {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

func (r *request) servePost(ctx context.Context, w http.ResponseWriter) {
	mediaType, _, _ := strings.Cut(r.header("Content-Type"), ";")
	switch mediaType = strings.TrimSpace(mediaType); {
	case strings.EqualFold(mediaType, "multipart/form-data"):
		r.serveUpload(ctx, w)
		return
	case !strings.EqualFold(mediaType, "application/json"):
		r.reject(w, http.StatusUnsupportedMediaType, errContentType)
		return
	case r.http.ContentLength > maxBodyBytes:
		r.reject(w, http.StatusRequestEntityTooLarge, errBodyTooLarge)
		return
	}
	p, err := readParams(r.http.Body)
	if err != nil {
		r.reject(w, statusOf(err), err)
		return
	}
	r.serve(ctx, w, p)
}

func (r *request) serveGet(ctx context.Context, w http.ResponseWriter) {
	query := r.http.URL.Query()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	p := params{Query: query.Get("query"), OperationName: query.Get("operationName")}
	if variables := query.Get("variables"); variables != "" {
		if err := decodeJSON([]byte(variables), &p.Variables); err != nil {
			r.reject(w, http.StatusBadRequest, err)
			return
		}
	}
	r.serve(ctx, w, p)
}

// serve answers in JSON or in server-sent events. As GraphQL over HTTP asks, the status is 200 for every request
// that is well formed, whatever its errors.
func (r *request) serve(ctx context.Context, w http.ResponseWriter, p params) {
	if p.Query == "" {
		r.reject(w, http.StatusBadRequest, errNoQuery)
		return
	}
	var c call
	err := r.identify()
	if err == nil {
		c, err = r.prepare(ctx, p)
	}
	accept := r.header("Accept")
	switch {
	case c.is(ast.Mutation) && r.http.Method == http.MethodGet:
		w.Header().Set("Allow", http.MethodPost)
		r.reject(w, http.StatusMethodNotAllowed, badRequest("request.mutationNeedsPost"))
	case strings.Contains(accept, eventStream) && (c.is(ast.Subscription) || !strings.Contains(accept, "json")):
		r.serveEvents(ctx, w, c, err)
	case err != nil:
		r.answer(w, http.StatusOK, r.failure(ctx, err))
	case c.is(ast.Subscription):
		r.answer(w, http.StatusOK, r.failure(ctx, badRequest("request.subscriptionNeedsStream")))
	default:
		r.answer(w, http.StatusOK, r.execute(ctx, c, operationTimeout))
	}
}

// statusOf is for a request that is refused before its body has been taken in.
func statusOf(err error) int {
	if errors.Is(err, errSlowBody) {
		return http.StatusRequestTimeout
	}
	switch domain.CodeOf(err) {
	case domain.InvalidInput:
		return http.StatusBadRequest
	case domain.Unauthenticated:
		return http.StatusUnauthorized
	case domain.Forbidden:
		return http.StatusForbidden
	case domain.TooComplex:
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusServiceUnavailable
}

// jsonType is shared by all answers, and never changed.
var jsonType = []string{"application/json"}

func (r *request) answer(w http.ResponseWriter, status int, result response) {
	body := buffers.Get().(*bytes.Buffer)
	defer recycle(body)
	result.writeTo(body)
	header := w.Header()
	header["Content-Type"] = jsonType
	if status != http.StatusOK {
		header.Set("Content-Length", strconv.Itoa(body.Len())) // It may be flushed before the handler returns.
	}
	if len(result.errors) > 0 && result.errors[0].Extensions["code"] == domain.RateLimited {
		header.Set("Retry-After", "2")
	}
	w.WriteHeader(status)
	_, _ = w.Write(body.Bytes()) // A client that has gone needs no answer.
}

// reject answers a request whose body may be unread, and gives up the connection if it has one.
func (r *request) reject(w http.ResponseWriter, status int, err error) {
	result := r.failure(r.http.Context(), err)
	if r.http.ContentLength == 0 {
		r.answer(w, status, result)
		return
	}
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex() // Without it the rest is not read, which is only less polite.
	w.Header().Set("Connection", "close")
	r.answer(w, status, result)
	if control.Flush() == nil && control.SetReadDeadline(time.Now().Add(discardTimeout)) == nil {
		_, _ = io.CopyN(io.Discard, r.http.Body, maxDiscardBytes)
	}
}
