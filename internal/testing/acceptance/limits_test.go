package acceptance_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"

	"doorbuster/ent"
	"doorbuster/graph/graphtest"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestOversizedQueriesAreRefusedBeforeAnyDatabaseWork(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	s.Sale(nil, nil)
	var reads atomic.Int64
	counter := ent.InterceptFunc(func(next ent.Querier) ent.Querier {
		return ent.QuerierFunc(func(ctx context.Context, query ent.Query) (ent.Value, error) {
			reads.Add(1)
			return next.Query(ctx, query)
		})
	})
	s.App.DB.Campaign.Intercept(counter)

	doubling := `{ campaigns { nodes { ...f0 } } } fragment f40 on Campaign { id }`
	for i := range 40 {
		doubling += fmt.Sprintf(" fragment f%d on Campaign { ...f%d ...f%[2]d }", i, i+1)
	}
	circle := func(n int) string {
		return `{ campaigns(first: 1) { nodes {` + strings.Repeat("vouchers { campaign {", n) + "id" + strings.Repeat("} }", n) + "} } }"
	}
	pages := graphtest.AliasedTimes(10, `campaigns(first: $n) { nodes { vouchers { id title stock } } }`)
	for query, cause := range map[string]string{
		circle(7):    "nested more than 16",
		circle(2000): "nested more than 16",
		circle(3):    "costs more than 100000",
		doubling:     "more than 1000 fields",

		"query($n: Int!) {" + pages + "}":                                               "costs more than 100000",
		"{" + graphtest.AliasedTimes(31, "campaigns { totalCount }") + "}":              "more than 30 aliases",
		"{ campaigns { nodes {" + strings.Repeat("id ", 1000) + "} } }":                 "more than 1000 fields",
		"{ campaigns(status: [" + strings.Repeat("LIVE ", 50_000) + "]) {totalCount} }": "more than 50000 tokens",
		"{ " + strings.Repeat("a", 201) + " }":                                          "longer than 200",
	} {
		problem := s.Anonymous().Do(query, apptest.Vars{"n": 500}).Problem()
		assert.Equal(t, domain.TooComplex, problem.Code, cause)
		assert.Contains(t, problem.Message, cause)
	}
	assert.Equal(t, domain.TooComplex, s.Anonymous().Subscribe(circle(7), nil).Next().Code())
	assert.Equal(t, domain.TooComplex, s.Anonymous().SubscribeSSE(circle(7), nil).Next().Code())
	assert.Zero(t, reads.Load())

	s.Anonymous().Must("query($n: Int!) {"+pages+"}", apptest.Vars{"n": 20})
	s.Anonymous().Must("{"+graphtest.AliasedTimes(30, "campaigns { totalCount }")+"}", nil)
	s.Anonymous().Must(circle(2), nil)
	assert.NotZero(t, reads.Load())
}

func TestIntrospectionAndFullPagesAreWithinTheLimits(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	schema := s.Anonymous().Must(introspection.NewQuery(introspection.QueryOptions{OneOf: true}), nil)
	assert.Contains(t, schema.Strings("__schema.types.*.name"), "PurchaseVoucherPayload")
	assert.NotContains(t, schema.Strings("__schema.directives.*.name"), "defer")

	s.As(domain.Owner).Must(`{ orders(first: 500) { totalCount pageInfo { hasNextPage endCursor } edges { cursor node {
		id buyerId status source title code createdAt expiresAt confirmedAt redeemedAt refundDue version price { amount currency }
		payments { reference status reportedAt amount { amount currency } }
		voucher { id title remaining merchant { id name } campaign { id name status } }
	} } } }`, nil)
}

// It runs alone: its thousands of goroutines would starve every other test in the process.
func TestAnAnswerFarLargerThanItsCostIsStopped(t *testing.T) {
	s := apptest.Embedded(t)
	voucher := apptest.Vars{"title": "Tea", "price": apptest.Money("0", "USD"), "stock": 1}
	sale := s.Sale(apptest.Vars{"vouchers": slices.Repeat([]apptest.Vars{voucher}, 200)}, nil)
	answer := s.Anonymous().Do(`query($id: ID!) { campaign(id: $id) { vouchers { campaign { vouchers { id } } } } }`, apptest.Vars{"id": sale.CampaignID})
	assert.Equal(t, domain.TooComplex, answer.Code())
	assert.Contains(t, answer.Problem().Message, "25000 list items")
	assert.LessOrEqual(t, len(answer.Errors), 20)
}

func TestBodiesOverOneMiBAreRefused(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	padded := func(size int) string {
		const query = `{"query":"{serverTime}"}`
		return query + strings.Repeat(" ", size-len(query))
	}
	postRaw(s.Anonymous(), padded(1<<20)).OK()
	for _, body := range []io.Reader{
		strings.NewReader(padded(1<<20 + 1)),
		strings.NewReader(padded(8 << 20)),
		io.MultiReader(strings.NewReader(padded(1<<20 + 1))), // Its length is not declared.
	} {
		answer := s.Anonymous().Send(http.MethodPost, "/graphql", "application/json", body)
		assert.Equal(t, http.StatusRequestEntityTooLarge, answer.Status)
		assert.Equal(t, domain.TooComplex, answer.Code())
	}
}

func TestASubscriptionWithLargeEventsGivesUpItsTurnBetweenThem(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	voucher := apptest.Vars{"title": "Tea", "price": apptest.Money("0", "USD"), "stock": 1}
	sale := s.Sale(apptest.Vars{"vouchers": slices.Repeat([]apptest.Vars{voucher}, 60)}, nil)
	var streams []*apptest.Stream
	for range runtime.GOMAXPROCS(0) + 1 { // More than there are turns.
		stream := s.Anonymous().Subscribe(`subscription($id: ID!) { voucherChanged(id: $id) { remaining campaign { vouchers { id } } } }`,
			apptest.Vars{"id": sale.VoucherID})
		assert.Equal(t, 60, stream.Next().OK().Len("voucherChanged.campaign.vouchers"))
		streams = append(streams, stream)
	}
	s.Buyer("kim").Buy(sale.VoucherID, "k").OK()
	for _, stream := range streams {
		stream.Until(func(event *apptest.Answer) bool { return event.OK().Int("voucherChanged.remaining") == 0 })
	}
}
