package operation

import (
	"context"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
)

// Past any of these a request is large.
const (
	// smallQueryBytes has room for a purchase whose values are written out, and which is therefore never cached.
	smallQueryBytes   = 1 << 10
	smallAnswerItems  = 50
	smallAnswerFields = 500
)

const (
	// compileTurnTimeout bounds the wait before an operation's own time has begun.
	compileTurnTimeout = 10 * time.Second
	// answerTurnTimeout leaves an operation time to read its rows, so that waiting never looks like an outage.
	answerTurnTimeout = Timeout / 2
)

// Estimates of what an answer costs beyond its request.
const (
	statementCost overload.Cost = 10
	fieldCost     overload.Cost = 1.0 / 12
)

var errNoTurn = domain.NewError(domain.RateLimited, "request.tooManyLargeRequests")

// turns lets the public's large requests run a few at a time. Go shares the cores among goroutines, and gqlgen starts
// one for each item of a list, so a hundred large answers at once would leave purchases no time at all.
type turns struct {
	places   chan struct{}
	patience time.Duration
}

func newTurns(patience time.Duration) *turns {
	return &turns{make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2)), patience}
}

func (t *turns) take(ctx context.Context) error {
	if !overload.Take(ctx, t.places, t.patience) {
		return errNoTurn
	}
	return nil
}

func (t *turns) free() { <-t.places }

// answerSize follows an answer as it is made, since checkCost only guesses at the length of its lists.
type answerSize struct {
	// turns is nil for a caller who need not wait.
	turns         *turns
	items, fields atomic.Int64
	// cost is complete after end.
	cost overload.Cost

	asked   sync.Once
	hasTurn bool
	noTurn  error
}

// resolve holds back a large answer until its turn, and stops one that passes maxAnswerItems.
func (a *answerSize) resolve(ctx context.Context, next graphql.Resolver) (any, error) {
	result, err := next(ctx)
	if list := reflect.ValueOf(result); list.Kind() == reflect.Slice && a.items.Add(int64(list.Len())) > maxAnswerItems {
		return nil, errManyItems
	}
	if large := a.fields.Add(1) > smallAnswerFields || a.items.Load() > smallAnswerItems; large && a.turns != nil {
		a.asked.Do(func() {
			a.noTurn = a.turns.take(ctx)
			a.hasTurn = a.noTurn == nil
		})
		if a.noTurn != nil {
			return nil, a.noTurn
		}
	}
	return result, err
}

// end gives back the turn, and starts counting afresh for a subscription's next event.
func (a *answerSize) end() {
	if a.hasTurn {
		a.turns.free()
	}
	*a = answerSize{turns: a.turns, cost: a.cost + fieldCost*overload.Cost(a.fields.Load())}
}
