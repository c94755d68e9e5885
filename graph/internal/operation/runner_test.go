package operation

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/graph/generated"
	"doorbuster/graph/graphtest"
	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
	"doorbuster/internal/visitor"
)

// newRunner can answer queries about the schema, which need no resolver.
func newRunner() *Runner {
	return NewRunner(Config{
		Schema: generated.NewExecutableSchema(generated.Config{}), Gate: overload.New(),
		Log: slog.New(slog.DiscardHandler), OnFailure: func(domain.Code) {},
		PlanAnswer:       func(*ast.QueryDocument, *ast.OperationDefinition) *AnswerPlan { return nil },
		AroundOperations: func(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler { return next(ctx) },
	})
}

// ask gives a query's first error.
func ask(r *Runner, who domain.Caller, query string) string {
	ctx := WithRequest(context.Background(), &Request{HTTP: &http.Request{}, Identity: auth.Identity{Caller: who}})
	call, err := r.Prepare(ctx, &graphql.RawParams{Query: query})
	if err != nil {
		return r.Failure(ctx, err).Errors[0].Message
	}
	if failed := r.Execute(ctx, call, Timeout).Errors; len(failed) > 0 {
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
			t.Run(name, func(t *testing.T) {
				r := newRunner()
				r.answerTurns.patience, r.compileTurns.patience = time.Millisecond, time.Millisecond
				require.Empty(t, ask(r, public, cached+padding))
				all := cap(r.answerTurns.places)
				for range all {
					r.answerTurns.places <- struct{}{}
					r.compileTurns.places <- struct{}{}
				}

				assert.Empty(t, ask(r, public, small), name)
				assert.Empty(t, ask(r, public, cached+padding), name)
				assert.Contains(t, ask(r, public, query), "Too many large requests", name)
				assert.Empty(t, ask(r, domain.Caller{Role: domain.Viewer}, query+" "), name)
				require.Equal(t, 2*all, len(r.answerTurns.places)+len(r.compileTurns.places), "%s: a turn was freed by one who had none", name)

				r.answerTurns.free()
				r.compileTurns.free()
				assert.Empty(t, ask(r, public, query), name)
				assert.Equal(t, 2*all-2, len(r.answerTurns.places)+len(r.compileTurns.places), "%s: the turn was kept", name)
			})
		}
	}
}

func TestAResolverIsSharedOnlyWithItsMark(t *testing.T) {
	for query, shared := range map[string]bool{
		`{ serverTime campaign(id: 1) { name } }`:                          true,
		`{ campaign(id: 1) { name } me { name } }`:                         false,
		`{ campaign(id: 1) { name } ... @skip(if: true) { me { name } } }`: false,
	} {
		operations, err := newRunner().compile(query)
		require.NoError(t, err)
		assert.Equal(t, shared, operations[0].shared, query)
	}
}

func TestTheSalePagesPublicQueryIsShared(t *testing.T) {
	operations, err := newRunner().compile(visitor.Operation("Sale"))
	require.NoError(t, err)
	for _, field := range fieldsIn(operations[0].SelectionSet, nil) {
		assert.False(t, mayDependOnCaller(field), "%s.%s lacks @shared", field.ObjectDefinition.Name, field.Name)
	}
	assert.True(t, operations[0].shared)
}

func TestEveryScalarIsReadBeforeAnythingRuns(t *testing.T) {
	for name, definition := range newRunner().Schema.Schema().Types {
		if definition.Kind == ast.Scalar && !definition.BuiltIn {
			assert.Contains(t, scalarChecks, name)
		}
	}
}

func TestACacheIsBoundedAndKeepsWhatIsInUse(t *testing.T) {
	const queryBytes = 1000
	var cache textCache[int]
	cache.add("in use", queryBytes, 7)
	for i := range 1000 {
		cache.add(strconv.Itoa(i), queryBytes, i)
		require.LessOrEqual(t, (len(cache.newer)+len(cache.older))*queryBytes, maxCacheBytes)
		value, _ := cache.get("in use")
		require.Equal(t, 7, value)
	}
	cache.add("long", maxCachedQueryBytes+1, 1)
	for _, key := range []string{"0", "long"} {
		_, found := cache.get(key)
		assert.False(t, found, key)
	}
}
