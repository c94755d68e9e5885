package acceptance_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/graph"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/origin"
	"doorbuster/internal/testing/apptest"
)

func TestStatusCodesAreOnlyForClientsThatTakeNothingButTheNewMediaType(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	const modern = "application/graphql-response+json"
	for query, status := range map[string]int{
		`{ serverTime }`: 200, `{ campaigns(first: 501) { totalCount } }`: 200, `{ nothing }`: 400, `{`: 400, `{ staff { id } }`: 401,
	} {
		answer := s.Anonymous().With("Accept", modern).Do(query, nil)
		assert.Equal(t, status, answer.Status, query)
		assert.Contains(t, answer.Header.Get("Content-Type"), modern)

		for _, accept := range []string{"", "*/*", "application/json", modern + ",application/json;q=0.9"} {
			answer := s.Anonymous().With("Accept", accept).Do(query, nil)
			assert.Equal(t, http.StatusOK, answer.Status, query)
			assert.Equal(t, "application/json", answer.Header.Get("Content-Type"))
			if status == http.StatusOK {
				assert.Contains(t, answer.Body, `"data":`)
			} else {
				assert.NotContains(t, answer.Body, `"data":`, "it did not run")
			}
		}
	}
	assert.Equal(t, "extensions", postRaw(s.Anonymous(), `{"query":"{serverTime}","extensions":"x"}`).Problem().Field)
}

func TestABadArgumentStopsTheMutationsBeforeIt(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, manager := s.Sale(nil, nil), s.As(domain.Manager)
		then := func(variables, second string) string {
			return `mutation` + variables + ` { a: adjustStock(voucherId: ` + sale.VoucherID + `, delta: 5, idempotencyKey: "k") { __typename }
				b: ` + second + ` { __typename } }`
		}
		for query, field := range map[string]string{
			then(`($t: DateTime)`, `duplicateCampaign(id: 1, startsAt: $t)`):                     "startsAt",
			then(`($u: DateTime = "tomorrow")`, `duplicateCampaign(id: 1, startsAt: $u)`):        "startsAt",
			then(``, `duplicateCampaign(id: 1, startsAt: "tomorrow")`):                           "startsAt",
			then(`($t: ID!)`, `pauseCampaign(id: $t)`):                                           "id",
			then(`($t: DateTime)`, `updateCampaign(id: 1, changes: {endsAt: $t})`):               "changes.endsAt",
			then(`($t: ID!)`, `updateCampaign(id: 1, changes: {}, vouchers: {delete: [1, $t]})`): "vouchers.delete.1",
			then(``, `importVoucherCodes(voucherId: 1, file: "codes")`):                          "file",
		} {
			answer := manager.Do(query, apptest.Vars{"t": "tomorrow"})
			assert.Equal(t, domain.InvalidInput, answer.Code(), query)
			assert.Equal(t, field, answer.Problem().Field, query)
			require.Equal(t, 10, s.Remaining(sale.VoucherID), query)
		}
		manager.Must(then(`($t: ID!)`, `pauseCampaign(id: $t) @skip(if: true)`), apptest.Vars{"t": ""})
		assert.Equal(t, 15, s.Remaining(sale.VoucherID))
	})
}

func TestPersistedQueriesAreLearntAndCheckedLikeAnyOther(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	hashOf := func(query string) string {
		return fmt.Sprintf(`{"persistedQuery":{"version":1,"sha256Hash":"%x"}}`, sha256.Sum256([]byte(query)))
	}
	const query = `{ merchants { id } }`
	byHash, viewer := `{"extensions":`+hashOf(query)+`}`, s.As(domain.Viewer)

	unknown := postRaw(viewer, byHash)
	assert.Equal(t, http.StatusOK, unknown.Status)
	assert.JSONEq(t, `{"errors":[{"message":"PersistedQueryNotFound","extensions":{"code":"PERSISTED_QUERY_NOT_FOUND"}}]}`, unknown.Body)
	assert.Equal(t, domain.InvalidInput, postRaw(viewer, `{"query":"{serverTime}","extensions":`+hashOf(query)+`}`).Code())
	assert.Equal(t, domain.InvalidInput, postRaw(viewer, `{"extensions":{"persistedQuery":7}}`).Code())

	postRaw(viewer, `{"query":"`+query+`","extensions":`+hashOf(query)+`}`).OK()
	assert.Contains(t, postRaw(viewer, byHash).OK().Body, "merchants")
	viewer.Get("/graphql?extensions=" + url.QueryEscape(hashOf(query))).OK()
	assert.Equal(t, domain.Unauthenticated, postRaw(s.Anonymous(), byHash).Code())
}

// tracer is a gqlgen extension that lists an operation's fields in its answer.
type tracer struct {
	mu     sync.Mutex
	fields []string
}

func (*tracer) ExtensionName() string                   { return "Tracer" }
func (*tracer) Validate(graphql.ExecutableSchema) error { return nil }

func (e *tracer) InterceptField(ctx context.Context, next graphql.Resolver) (any, error) {
	e.mu.Lock()
	e.fields = append(e.fields, graphql.GetFieldContext(ctx).Field.Name)
	e.mu.Unlock()
	return next(ctx)
}

func (e *tracer) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	answer := next(ctx)
	e.mu.Lock()
	defer e.mu.Unlock()
	answer.Extensions, e.fields = map[string]any{"fields": e.fields}, nil
	return answer
}

func TestGqlgensExtensionsAttach(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	sale := s.Sale(nil, nil)
	site, err := origin.New("", nil, nil)
	require.NoError(t, err)
	server := httptest.NewServer(graph.NewHandler(s.App.Resolver, graph.HandlerConfig{
		Site: site, Log: slog.Default(), OnFailure: func(domain.Code) {}, Extensions: []graphql.HandlerExtension{&tracer{}},
	}))
	t.Cleanup(server.Close)
	kim := s.Buyer("kim")
	kim.URL = server.URL

	id := apptest.Vars{"id": sale.VoucherID}
	assert.Contains(t, kim.Must(`query($id: ID!) { voucher(id: $id) { title } }`, id).Body, `"extensions":{"fields":["voucher","title"]}`)
	bought := kim.Must(`mutation($id: ID!) { purchaseVoucher(voucherId: $id, idempotencyKey: "k") { order { status } } }`, id)
	assert.Contains(t, bought.Body, `"extensions":{"fields":["purchaseVoucher","order","status"]}`)
}
