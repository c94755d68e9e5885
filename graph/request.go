package graph

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"

	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/domain/messages"
)

const maxRequestIDBytes = 64

// request is what resolvers may know of the HTTP request.
type request struct {
	id       string
	identity auth.Identity
	http     *http.Request
	// writer is for cookies. It is nil where none may be set: in a stream, and for another site's page.
	writer  http.ResponseWriter
	handler *Handler
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

func callerOf(ctx context.Context) domain.Caller { return requestOf(ctx).identity.Caller }

// say puts a message in the caller's language.
func say(ctx context.Context, text messages.Text) string { return requestOf(ctx).say(text) }

func (r *request) say(text messages.Text) string { return text.For(r.header("Accept-Language")) }

// header takes a name in its canonical spelling, which spares the crowd's requests from checking it.
func (r *request) header(name string) string {
	if values := r.http.Header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// clientAddress is the IP address that the request came from.
func (r *request) clientAddress() string { return r.handler.Site.ClientAddress(r.http) }

// secure reports whether the client used TLS.
func (r *request) secure() bool { return r.handler.Site.Secure(r.http) }

// requestID keeps the ID that a client or proxy has given, if it is fit for a log, and else makes one.
func requestID(given string) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	if given != "" && len(given) <= maxRequestIDBytes && strings.Trim(given, allowed) == "" {
		return given
	}
	return strconv.FormatUint(rand.Uint64()|1<<63, 16)
}
