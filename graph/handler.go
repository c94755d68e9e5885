package graph

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"doorbuster/graph/generated"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/origin"
)

// HandlerConfig is what a Handler needs besides its resolvers.
type HandlerConfig struct {
	Site *origin.Site
	Log  *slog.Logger
	// OnFailure is told of each top-level error.
	OnFailure func(domain.Code)
	// MaxSubscriptions is DefaultMaxSubscriptions at 0.
	MaxSubscriptions int
}

// Handler serves /graphql. Every transport reads params, has them prepared (request_operation.go), and runs the
// result on gqlgen's generated schema (request_execute.go).
//
// gqlgen's own transports do not suit a public sale: they read a whole upload before the operation can be refused,
// wait for ever on a subscriber that has stopped reading, and copy malformed bodies into answers and logs.
type Handler struct {
	HandlerConfig
	resolver  *Resolver
	schema    graphql.ExecutableSchema
	documents documentCache
	streams   *streams
	turns     turns
	faults    faultLog
}

// NewHandler makes a Handler.
func NewHandler(resolver *Resolver, cfg HandlerConfig) *Handler {
	schema := *generated.NewExecutableSchema(generated.Config{}).Schema()
	schema.Directives = maps.Clone(schema.Directives)
	delete(schema.Directives, "defer") // No transport here sends an answer in parts.
	return &Handler{
		HandlerConfig: cfg,
		resolver:      resolver,
		schema:        generated.NewExecutableSchema(generated.Config{Schema: &schema, Resolvers: resolver}),
		streams:       newStreams(cfg.MaxSubscriptions),
		turns:         newTurns(),
	}
}

var errForeign = domain.NewError(domain.Forbidden, "request.foreignOrigin")

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	req := &request{http: r, writer: w, handler: h}
	req.id = requestID(req.header("X-Request-Id"))
	w.Header()["X-Request-Id"] = []string{req.id}
	if h.Log.Enabled(r.Context(), slog.LevelDebug) {
		defer req.logEnd(time.Now())
	}
	if h.Site.Foreign(r) && !req.admitForeign(w) {
		req.reject(w, http.StatusForbidden, errForeign)
		return
	}

	ctx := context.WithValue(r.Context(), requestKey{}, req)
	switch {
	case r.Method == http.MethodPost:
		req.servePost(ctx, w)
	case r.Method == http.MethodGet && strings.EqualFold(req.header("Upgrade"), "websocket"):
		req.serveSocket(ctx, w)
	case r.Method == http.MethodGet:
		req.serveGet(ctx, w)
	case r.Method == http.MethodOptions:
		w.Header().Set("Allow", allowedMethods)
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("Allow", allowedMethods)
		req.reject(w, http.StatusMethodNotAllowed, badRequest("request.wrongMethod"))
	}
}

const allowedMethods = "GET, POST, OPTIONS"

// admitForeign lets in a request from another site's page if the operator has named the site. Its cookies are
// dropped, so that no page but ours ever acts as the signed-in staff member.
func (r *request) admitForeign(w http.ResponseWriter) bool {
	origin, header := r.header("Origin"), w.Header()
	header.Set("Vary", "Origin")
	if origin == "" || !r.handler.Site.Allows(origin) {
		return false
	}
	r.writer = nil
	if r.header("Cookie") != "" {
		r.http = r.http.Clone(r.http.Context())
		r.http.Header.Del("Cookie")
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "X-Request-Id, Retry-After")
	if r.http.Method == http.MethodOptions {
		const twoHours = "7200" // The longest that Chromium remembers.
		header.Set("Access-Control-Max-Age", twoHours)
		header.Set("Access-Control-Allow-Methods", allowedMethods)
		header["Access-Control-Allow-Headers"] = r.http.Header["Access-Control-Request-Headers"]
	}
	return true
}

// identify reads the credentials in the request's headers.
func (r *request) identify() (err error) {
	r.identity, err = r.handler.resolver.Auth.Identify(r.http)
	return err
}

func (r *request) logEnd(began time.Time) {
	r.handler.Log.Debug("request", "request_id", r.id, "method", r.http.Method, "client", r.clientAddress(),
		"caller", string(r.identity.Kind), "took", time.Since(began))
}
