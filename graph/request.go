package graph

import (
	"context"
	"net/http"

	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
)

// request is what resolvers may know of the HTTP request.
type request struct {
	identity auth.Identity
	http     *http.Request
	// writer is for cookies. It is nil on a WebSocket.
	writer  http.ResponseWriter
	handler *Handler
	refused error
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

func callerOf(ctx context.Context) domain.Caller { return requestOf(ctx).identity.Caller }

// say puts a message in the caller's language.
func say(ctx context.Context, text domain.Text) string {
	return text.For(requestOf(ctx).http.Header.Get("Accept-Language"))
}

// clientAddress is the IP address that the request came from.
func (r *request) clientAddress() string { return r.handler.Site.ClientAddress(r.http) }

// secure reports whether the client used TLS.
func (r *request) secure() bool { return r.handler.Site.Secure(r.http) }
