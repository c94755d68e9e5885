package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"doorbuster/graph/internal/operation"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
)

// A client that is still sending does not see its refusal if the connection is reset, so some of the rest of the body
// is thrown away first.
const (
	maxDiscardBytes = 16 << 20
	discardTimeout  = 2 * time.Second
)

// The media types of an answer. All answers share these slices, which are never changed.
var (
	jsonType    = []string{"application/json"}
	graphqlType = []string{"application/graphql-response+json; charset=utf-8"}
)

// wantsStatusCodes reports whether the client takes only the media type of GraphQL over HTTP, in which a request that
// did not run has a status of 400 or more. Apollo and urql name both types, and expect 200. The public route has one
// type for everyone, since a cache may not tell them apart.
func (r *request) wantsStatusCodes() bool {
	accept := strings.ToLower(r.Header("Accept"))
	return strings.Contains(accept, "application/graphql-response+json") && !strings.Contains(accept, "application/json") &&
		!r.public
}

// answer is for a request that was well formed.
func (r *request) answer(w http.ResponseWriter, result *graphql.Response) {
	status := http.StatusOK
	if result.Data == nil && len(result.Errors) > 0 && r.wantsStatusCodes() {
		status = statusOfCode(operation.CodeOf(result.Errors[0]))
	}
	r.write(w, status, result)
}

// reject answers a request whose body may be unread, and gives up the connection if it has one.
func (r *request) reject(ctx context.Context, w http.ResponseWriter, status int, err error) {
	// The body is about to be thrown away, which is work too.
	unread := r.HTTP.ContentLength
	if unread < 0 || unread > maxDiscardBytes {
		unread = maxDiscardBytes
	}
	r.server.Runner.Gate.Charge(ctx, r.Class(overload.Invalid), overload.CostOfSending(int(unread)))
	result := r.failure(ctx, err)
	if unread == 0 {
		r.write(w, status, result)
		return
	}
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex() // Without it the rest is not read, which is only less polite.
	w.Header().Set("Connection", "close")
	r.write(w, status, result)
	if control.Flush() == nil && control.SetReadDeadline(time.Now().Add(discardTimeout)) == nil {
		_, _ = io.CopyN(io.Discard, r.HTTP.Body, maxDiscardBytes)
	}
}

func (r *request) write(w http.ResponseWriter, status int, result *graphql.Response) {
	body := newBuffer()
	defer recycle(body)
	writeResponse(body, result)
	header := w.Header()
	header["Content-Type"] = jsonType
	if r.wantsStatusCodes() {
		header["Content-Type"] = graphqlType
	}
	// net/http works out the length only of a short body that is not flushed. Chunks cost a further write.
	const shortBytes = 2 << 10
	if status != http.StatusOK || body.Len() >= shortBytes {
		header["Content-Length"] = []string{strconv.Itoa(body.Len())}
	}
	if operation.IsRateLimited(result) {
		header.Set("Retry-After", strconv.Itoa(int(overload.RetryAfter.Seconds())))
	}
	w.WriteHeader(status)
	_, _ = w.Write(body.Bytes()) // A client that has gone needs no answer.
}

// statusOf is for a request that is refused before its body has been taken in.
func statusOf(err error) int {
	switch code := domain.CodeOf(err); {
	case errors.Is(err, errSlowBody):
		return http.StatusRequestTimeout
	case code == domain.TooComplex:
		return http.StatusRequestEntityTooLarge
	case code == domain.Internal:
		return http.StatusServiceUnavailable // It is a store's failure that nobody has explained yet.
	default:
		return statusOfCode(code)
	}
}

func statusOfCode(code domain.Code) int {
	switch code {
	case domain.Unauthenticated:
		return http.StatusUnauthorized
	case domain.Forbidden:
		return http.StatusForbidden
	case domain.RateLimited:
		return http.StatusTooManyRequests
	case domain.Unavailable:
		return http.StatusServiceUnavailable
	case domain.Internal:
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}

// writeResponse spares the data, which is JSON already, from being checked and copied by encoding/json. It also
// leaves "data" out if the operation did not run, as the GraphQL specification asks.
func writeResponse(out *bytes.Buffer, result *graphql.Response) {
	separator := "{"
	key := func(name string) {
		out.WriteString(separator)
		out.WriteString(name)
		separator = ","
	}
	if len(result.Errors) > 0 {
		key(`"errors":`)
		writeJSON(out, result.Errors[:min(len(result.Errors), operation.MaxErrors)])
	}
	if result.Data != nil {
		key(`"data":`)
		out.Write(result.Data)
	} else if len(result.Errors) == 0 {
		key(`"data":null`)
	}
	if len(result.Extensions) > 0 {
		key(`"extensions":`)
		writeJSON(out, result.Extensions)
	}
	out.WriteByte('}')
}

func writeJSON(out *bytes.Buffer, value any) {
	text, err := json.Marshal(value)
	if err != nil { // Only an extension's own value can fail.
		text = []byte("null")
	}
	out.Write(text)
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func newBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

func recycle(buffer *bytes.Buffer) {
	const maxPooledBytes = 64 << 10
	if buffer.Cap() <= maxPooledBytes {
		buffer.Reset()
		buffers.Put(buffer)
	}
}
