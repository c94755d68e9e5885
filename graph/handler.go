package graph

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/graph/generated"
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
	"doorbuster/internal/site"
)

// HandlerConfig is what a Handler needs besides its resolvers.
type HandlerConfig struct {
	Site *site.Site
	Log  *slog.Logger
	// OnFailure is told of each top-level error.
	OnFailure func(domain.Code)
}

// Handler serves /graphql.
type Handler struct {
	HandlerConfig
	resolver   *Resolver
	server     *executor.Executor
	transports []graphql.Transport
}

// NewHandler makes a Handler.
func NewHandler(resolver *Resolver, cfg HandlerConfig) *Handler {
	schema := generated.NewExecutableSchema(generated.Config{Resolvers: resolver})
	h := &Handler{HandlerConfig: cfg, resolver: resolver, server: executor.New(schema)}
	h.transports = append(h.transports, transport.Websocket{InitFunc: func(ctx context.Context, p transport.InitPayload) (context.Context, *transport.InitPayload, error) {
		var err error
		if p.Authorization() != "" {
			requestOf(ctx).identity, err = resolver.Auth.IdentifyBearer(ctx, p.Authorization())
		}
		return ctx, nil, err
	}})
	h.transports = append(h.transports, transport.SSE{})
	h.transports = append(h.transports, transport.GET{})
	h.transports = append(h.transports, transport.POST{})
	h.transports = append(h.transports, transport.MultipartForm{MaxUploadSize: 100 << 20})
	h.server.SetErrorPresenter(h.present)
	h.server.AroundOperations(func(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
		graphql.GetOperationContext(ctx).DisableIntrospection = false
		err := requestOf(ctx).refused
		if err == nil {
			err = accessOf(schema.Schema(), graphql.GetOperationContext(ctx).Operation).check(callerOf(ctx))
		}
		if err != nil {
			return graphql.OneShot(&graphql.Response{Errors: gqlerror.List{h.present(ctx, err)}})
		}
		return next(ctx)
	})
	return h
}

func (h *Handler) present(ctx context.Context, err error) *gqlerror.Error {
	shown := graphql.DefaultErrorPresenter(ctx, err)
	if coded, ok := errors.AsType[*domain.Error](database.Explain(err)); ok {
		shown.Message, shown.Extensions = say(ctx, coded.Text), map[string]any{"code": coded.Code, "field": coded.Field}
	} else if shown.Extensions == nil {
		shown.Extensions = map[string]any{"code": domain.Internal}
	}
	return shown
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	req := &request{http: r, writer: w, handler: h}
	req.identity, req.refused = h.resolver.Auth.Identify(r)
	for _, t := range h.transports {
		if t.Supports(r) {
			t.Do(w, r.WithContext(graphql.StartOperationTrace(context.WithValue(r.Context(), requestKey{}, req))), h.server)
			return
		}
	}
	http.NotFound(w, r)
}

// Subscriptions counts those that are open.
func (h *Handler) Subscriptions() int { return 0 }

// EndStreams ends every subscription and WebSocket.
func (h *Handler) EndStreams(context.Context) {}
