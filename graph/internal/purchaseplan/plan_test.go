package purchaseplan

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/vektah/gqlparser/v2"

	"doorbuster/graph/generated"
)

// noResolvers is enough for a plan that is never run.
type noResolvers struct{ generated.ResolverRoot }

func (noResolvers) Mutation() generated.MutationResolver { return nil }
func (noResolvers) Order() generated.OrderResolver       { return nil }

func TestOnlyAPurchaseThatReadsNothingMoreIsPlanned(t *testing.T) {
	schema := generated.NewExecutableSchema(generated.Config{}).Schema()
	const buy = `purchaseVoucher(voucherId: 1, idempotencyKey: "k")`
	for query, planned := range map[string]bool{
		`mutation { ` + buy + ` { order { id code cancellable price { amount } voucher { id } } userErrors { code retryAfterMs } } }`: true,

		`mutation { ...f } fragment f on Mutation { x: ` + buy + ` { __typename } }`: true,
		`mutation { ` + buy + ` { order { voucher { remaining } } } }`:               false,
		`mutation { ` + buy + ` { userErrors { order { id } } } }`:                   false,
		`mutation { a: ` + buy + ` { __typename } b: ` + buy + ` { __typename } }`:   false,
	} {
		document := gqlparser.MustLoadQueryWithRules(schema, query, nil)
		assert.Equal(t, planned, New(noResolvers{}, document, document.Operations[0]) != nil, query)
	}
}
