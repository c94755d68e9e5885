package graph

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"net/http"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/graph/generated"
	"doorbuster/graph/internal/access"
	"doorbuster/graph/internal/events"
	"doorbuster/graph/internal/operation"
	"doorbuster/graph/internal/purchaseplan"
	"doorbuster/graph/internal/transport"
	"doorbuster/graph/model"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/origin"
	"doorbuster/internal/platform/overload"
)

// DefaultMaxSubscriptions is how many subscriptions one server keeps open, and how many WebSockets.
const DefaultMaxSubscriptions = 10_000

// HandlerConfig is what a Handler needs besides its resolvers.
type HandlerConfig struct {
	Site *origin.Site
	Log  *slog.Logger
	// OnFailure is told of each top-level error.
	OnFailure func(domain.Code)
	// OnBusy, if set, is told of each purchase that was turned away before it reached the resolver.
	OnBusy func()
	// MaxSubscriptions is DefaultMaxSubscriptions at 0.
	MaxSubscriptions int
	// Extensions are gqlgen's, such as a tracer. One that intercepts fields turns off shared and planned answers.
	Extensions []graphql.HandlerExtension
}

// Handler serves the API.
type Handler struct {
	HandlerConfig
	server *transport.Server
}

// NewHandler makes a Handler.
func NewHandler(resolver *Resolver, cfg HandlerConfig) *Handler {
	runner := operation.NewRunner(operation.Config{
		Schema:     generated.NewExecutableSchema(generated.Config{Schema: servedSchema(), Resolvers: resolver}),
		Extensions: cfg.Extensions, AroundOperations: events.Share,
		Gate: overload.New(), Log: cfg.Log, OnFailure: cfg.OnFailure,
		PlanAnswer: func(document *ast.QueryDocument, definition *ast.OperationDefinition) *operation.AnswerPlan {
			return purchaseplan.New(resolver, document, definition)
		},
		BusyPurchase: cfg.busyPurchase, IsOnlySlow: resolver.DB.IsOnlySlow,
	})
	return &Handler{cfg, transport.NewServer(transport.Config{
		Runner: runner, Auth: resolver.Auth, Site: cfg.Site, Log: cfg.Log,
		MaxSubscriptions: cmp.Or(cfg.MaxSubscriptions, DefaultMaxSubscriptions),
	})}
}

// ServeHTTP serves /graphql.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.server.ServeHTTP(w, r) }

// ServePublic serves /graphql/public, whose answers a CDN may cache.
func (h *Handler) ServePublic(w http.ResponseWriter, r *http.Request) { h.server.ServePublic(w, r) }

// Paced makes a route outside the API give way to purchases.
func (h *Handler) Paced(route http.Handler) http.Handler { return h.server.Paced(route) }

// TakeTurn calls start when the cores have room for one of a crowd's requests. Staff do not wait.
func (h *Handler) TakeTurn(w http.ResponseWriter, r *http.Request, start func()) {
	h.server.TakeTurn(w, r, start)
}

// Subscriptions counts those that are open.
func (h *Handler) Subscriptions() int { return h.server.Subscriptions() }

// EndStreams ends every subscription, in a way that tells clients to connect again, and waits for the WebSockets.
func (h *Handler) EndStreams(ctx context.Context) { h.server.EndStreams(ctx) }

// CheckAccess lets a route outside the API follow the @access rule of a field, such as "Query.orders". It fails with
// Unauthenticated or Forbidden.
func CheckAccess(who domain.Caller, field string) error {
	return access.RuleNamed(servedSchema(), field).Check(who)
}

var servedSchema = sync.OnceValue(func() *ast.Schema {
	schema := *generated.NewExecutableSchema(generated.Config{}).Schema()
	schema.Directives = maps.Clone(schema.Directives)
	delete(schema.Directives, "defer") // No transport here sends an answer in parts.
	return &schema
})

var errBusy = domain.NewError(domain.Busy, "request.overloaded")

func (cfg HandlerConfig) busyPurchase(ctx context.Context) (any, error) {
	if cfg.OnBusy != nil {
		cfg.OnBusy()
	}
	userErrors, err := refusals(ctx, errBusy)
	return &model.PurchaseVoucherPayload{UserErrors: userErrors}, err
}
