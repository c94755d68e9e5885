// Package transport carries GraphQL over HTTP, server-sent events, WebSocket and multipart uploads. Each reads a
// request's parameters and hands them to an operation.Runner.
//
// gqlgen's own transports do not suit a public sale: they read a whole upload before the operation can be refused,
// wait for ever on a subscriber that has stopped reading, and copy malformed bodies into answers and logs.
package transport

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"doorbuster/graph/internal/operation"
	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/origin"
)

// Config is what a Server needs.
type Config struct {
	Runner *operation.Runner
	Auth   *auth.Service
	Site   *origin.Site
	Log    *slog.Logger
	// MaxSubscriptions bounds the open subscriptions, and the WebSockets.
	MaxSubscriptions int
}

// Server answers the API's HTTP requests.
type Server struct {
	Config
	streams *streams
	// largeBodies has a place for each large body that is in memory.
	largeBodies chan struct{}
}

// NewServer makes a Server.
func NewServer(cfg Config) *Server {
	return &Server{Config: cfg, streams: newStreams(cfg.MaxSubscriptions), largeBodies: make(chan struct{}, maxLargeBodies)}
}

// request is one HTTP request on its way through a Server.
type request struct {
	operation.Request
	server *Server
	// public is set at /graphql/public.
	public bool
}

const allowedMethods = "GET, POST, OPTIONS"

var errForeign = domain.NewError(domain.Forbidden, "request.foreignOrigin")

// ServeHTTP serves /graphql.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.serve(w, r, false) }

// ServePublic serves /graphql/public: queries by GET, always as an anonymous caller, with answers that may be cached.
func (s *Server) ServePublic(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Vary", "Origin") // Or a cache would give another site's page an answer without its CORS headers.
	s.serve(w, r, true)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, public bool) {
	req := &request{Request: operation.Request{HTTP: r, Site: s.Site, CookieWriter: w}, server: s, public: public}
	req.ID = requestID(req.Header("X-Request-Id"))
	w.Header()["X-Request-Id"] = []string{req.ID}
	ctx := operation.WithRequest(r.Context(), &req.Request)
	if s.Log.Enabled(ctx, slog.LevelDebug) {
		defer req.logEnd(time.Now())
	}

	switch {
	case s.Site.Foreign(r) && !req.admitForeign(w):
		req.reject(ctx, w, http.StatusForbidden, errForeign)
	case r.Method == http.MethodOptions:
		w.Header().Set("Allow", allowedMethods)
		s.Runner.Gate.Charge(ctx, req.ReadClass(), 1)
		w.WriteHeader(http.StatusNoContent)
	case public && r.Method == http.MethodGet:
		req.CookieWriter = nil
		req.serveGet(ctx, w)
	case public:
		req.refuseOnPublicRoute(ctx, w)
	case r.Method == http.MethodPost:
		req.servePost(ctx, w)
	case r.Method == http.MethodGet && strings.EqualFold(req.Header("Upgrade"), "websocket"):
		req.serveSocket(ctx, w)
	case r.Method == http.MethodGet:
		req.serveGet(ctx, w)
	default:
		w.Header().Set("Allow", allowedMethods)
		req.reject(ctx, w, http.StatusMethodNotAllowed, badRequest("request.wrongMethod"))
	}
}

// admitForeign lets in a request from another site's page if the operator has named the site. Its cookies are
// dropped, so that no page but ours ever acts as the signed-in staff member.
func (r *request) admitForeign(w http.ResponseWriter) bool {
	origin, header := r.Header("Origin"), w.Header()
	header.Set("Vary", "Origin")
	if origin == "" || !r.Site.Allows(origin) {
		return false
	}
	r.CookieWriter = nil
	if r.Header("Cookie") != "" {
		r.HTTP = r.HTTP.Clone(r.HTTP.Context())
		r.HTTP.Header.Del("Cookie")
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "X-Request-Id, Retry-After, X-Poll-After-Ms")
	if r.HTTP.Method == http.MethodOptions {
		const twoHours = "7200" // The longest that Chromium remembers.
		header.Set("Access-Control-Max-Age", twoHours)
		header.Set("Access-Control-Allow-Methods", allowedMethods)
		header["Access-Control-Allow-Headers"] = r.HTTP.Header["Access-Control-Request-Headers"]
	}
	return true
}

// identify reads the credentials in the request's headers.
func (r *request) identify() (err error) {
	if !r.public {
		r.Identity, err = r.server.Auth.Identify(r.HTTP)
	}
	return err
}

func (r *request) failure(ctx context.Context, err error) *graphql.Response {
	return r.server.Runner.Failure(ctx, err)
}

func (r *request) logEnd(began time.Time) {
	r.server.Log.Debug("request", "request_id", r.ID, "method", r.HTTP.Method, "client", r.Site.ClientAddress(r.HTTP),
		"caller", string(r.Identity.Kind), "took", time.Since(began))
}

// requestID keeps the ID that a client or proxy has given, if it is fit for a log, and else makes one.
func requestID(given string) string {
	const maxBytes, allowed = 64, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	if given != "" && len(given) <= maxBytes && strings.Trim(given, allowed) == "" {
		return given
	}
	return strconv.FormatUint(rand.Uint64()|1<<63, 16)
}

func badRequest(messageID string) *domain.Error {
	return domain.NewError(domain.InvalidInput, messageID)
}
