package operation

import (
	"context"
	"errors"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
)

func TestSlownessInARushIsNotAnOutage(t *testing.T) {
	r := newRunner()
	slow, broken := domain.Outage(context.DeadlineExceeded), domain.Outage(errors.New("connection refused"))
	r.IsOnlySlow = func(err error) bool { return err == slow }
	r.BusyPurchase = func(context.Context) (any, error) { return "busy", nil }
	fail := func(query, object string, err error) (any, error) {
		operations, problem := r.compile(query)
		require.NoError(t, problem)
		ctx := graphql.WithFieldContext(t.Context(), &graphql.FieldContext{Object: object})
		return r.explainSlowness(ctx, &Call{operation: operations[0]}, err)
	}
	const read, buy = `{ serverTime }`, `mutation { purchaseVoucher(voucherId: 1, idempotencyKey: "k") { order { id } } }`

	_, err := fail(read, "Query", slow)
	assert.Same(t, slow, err, "outside a rush")
	for !r.Gate.InRush() {
		require.True(t, r.Gate.Enter(t.Context(), overload.Purchase))
		defer r.Gate.Leave(overload.Purchase)
	}
	_, err = fail(read, "Query", slow)
	assert.Same(t, ErrOverloaded, err)
	value, err := fail(buy, "Mutation", slow)
	assert.NoError(t, err)
	assert.Equal(t, "busy", value)

	_, err = fail(buy, "Mutation", broken)
	assert.Same(t, broken, err)
	_, err = fail(buy, "Order", slow)
	assert.Same(t, slow, err, "the order is made, so the buyer must not hear that nothing was done")
}
