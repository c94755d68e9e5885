package transport

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/graph/internal/operation"
)

// cacheForASecond has no s-maxage, which would forbid a shared cache the stale answer.
const cacheForASecond = "public, max-age=1, stale-while-revalidate=1"

func (r *request) servePost(ctx context.Context, w http.ResponseWriter) {
	mediaType, _, _ := strings.Cut(r.Header("Content-Type"), ";")
	switch mediaType = strings.TrimSpace(mediaType); {
	case strings.EqualFold(mediaType, "multipart/form-data"):
		r.serveUpload(ctx, w)
		return
	case !strings.EqualFold(mediaType, "application/json"):
		r.reject(ctx, w, http.StatusUnsupportedMediaType, badRequest("request.wrongContentType"))
		return
	case r.HTTP.ContentLength > maxBodyBytes:
		r.reject(ctx, w, http.StatusRequestEntityTooLarge, errBodyTooLarge)
		return
	}
	unidentified := r.identify() // First, since staff need not wait for room for a large body.
	var params *graphql.RawParams
	err := r.readBody(ctx, r.HTTP.Body, func(text []byte) (err error) {
		params, err = decodeParams(text)
		return err
	})
	if err != nil {
		r.reject(ctx, w, statusOf(err), err)
		return
	}
	r.serve(ctx, w, params, unidentified)
}

func (r *request) serveGet(ctx context.Context, w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	params, err := paramsInURL(r.HTTP.URL.Query())
	if err != nil {
		r.reject(ctx, w, http.StatusBadRequest, err)
		return
	}
	r.serve(ctx, w, params, r.identify())
}

// serve answers in JSON or in server-sent events. Err is what was wrong with the credentials.
func (r *request) serve(ctx context.Context, w http.ResponseWriter, params *graphql.RawParams, err error) {
	if params.Query == "" && params.Extensions["persistedQuery"] == nil {
		r.reject(ctx, w, http.StatusBadRequest, operation.ErrNoQuery)
		return
	}
	var call *operation.Call
	if err == nil {
		call, err = r.server.Runner.Prepare(ctx, params)
	}
	accept := r.Header("Accept")
	wantsEvents := strings.Contains(accept, eventStream) && (call.Is(ast.Subscription) || !strings.Contains(accept, "json"))
	switch {
	case r.public && (call.Is(ast.Mutation) || call.Is(ast.Subscription)):
		r.refuseOnPublicRoute(ctx, w)
	case call.Is(ast.Mutation) && r.HTTP.Method == http.MethodGet:
		w.Header().Set("Allow", http.MethodPost)
		r.reject(ctx, w, http.StatusMethodNotAllowed, badRequest("request.mutationNeedsPost"))
	case wantsEvents && !r.public:
		r.serveEvents(ctx, w, call, err)
	case err != nil:
		r.answer(w, r.failure(ctx, err))
	case call.Is(ast.Subscription):
		r.answer(w, r.failure(ctx, badRequest("request.subscriptionNeedsStream")))
	default:
		result := r.server.Runner.Execute(ctx, call, operation.Timeout)
		if call.Is(ast.Query) {
			pollAfter := r.server.Runner.Gate.PollAfter().Milliseconds()
			w.Header()["X-Poll-After-Ms"] = []string{strconv.FormatInt(pollAfter, 10)}
		}
		if r.public && len(result.Errors) == 0 {
			w.Header().Set("Cache-Control", cacheForASecond)
		}
		r.answer(w, result)
	}
}

func (r *request) refuseOnPublicRoute(ctx context.Context, w http.ResponseWriter) {
	w.Header().Set("Allow", "GET, OPTIONS")
	r.reject(ctx, w, http.StatusMethodNotAllowed, badRequest("request.publicTakesQueries"))
}
