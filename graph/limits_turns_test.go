package graph

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/graph/graphtest"
	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
)

// ask gives the first error of a query about the schema, which needs no store.
func ask(ctx context.Context, h *Handler, who domain.Caller, query string) string {
	r := &request{http: &http.Request{}, handler: h, identity: auth.Identity{Caller: who}}
	ctx = context.WithValue(ctx, requestKey{}, r)
	c, err := r.prepare(ctx, params{Query: query})
	if err != nil {
		return r.present(ctx, err).Message
	}
	if failed := r.execute(ctx, c, operationTimeout).errors; len(failed) > 0 {
		return failed[0].Message
	}
	return ""
}

func TestOnlyThePublicsLargeRequestsWaitForATurn(t *testing.T) {
	padding := "#" + strings.Repeat(".", smallQueryBytes)
	const small, cached = `{ __type(name: "Money") { fields { name } } }`, `query Cached { __typename }`
	large := map[string]string{
		"many items":   `{ __schema { types { name } } }`,
		"many fields":  `{ __type(name: "Mutation") { fields {` + graphtest.AliasedTimes(maxAliases, "name") + ` } } }`,
		"a long query": `{ __typename }` + padding,
	}
	for name, query := range large {
		for _, public := range []domain.Caller{{Kind: domain.Anonymous}, {Kind: domain.BuyerCaller}} {
			h := NewHandler(&Resolver{}, HandlerConfig{Log: slog.New(slog.DiscardHandler), OnFailure: func(domain.Code) {}})
			require.Empty(t, ask(t.Context(), h, public, cached+padding))
			for range cap(h.turns) {
				require.NoError(t, h.turns.take(t.Context()))
			}

			assert.Empty(t, ask(t.Context(), h, public, small), name)
			assert.Empty(t, ask(t.Context(), h, public, cached+padding), name)
			briefly, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			assert.Contains(t, ask(briefly, h, public, query), "Too many large requests", name)
			cancel()
			assert.Empty(t, ask(t.Context(), h, domain.Caller{Role: domain.Viewer}, query+" "), name)
			require.Len(t, h.turns, cap(h.turns), "%s: a turn was freed by one who had none", name)

			h.turns.free()
			assert.Empty(t, ask(t.Context(), h, public, query), name)
			assert.Len(t, h.turns, cap(h.turns)-1, "%s: the turn was kept", name)
		}
	}
}
