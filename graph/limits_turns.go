package graph

import (
	"context"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"doorbuster/internal/domain"
)

// Past any of these a request is large.
const (
	// smallQueryBytes has room for a purchase whose values are written out, and which is therefore never cached.
	smallQueryBytes   = 1 << 10
	smallAnswerItems  = 50
	smallAnswerFields = 500
)

// queryTurnTimeout bounds the wait before an operation's own time has begun.
const queryTurnTimeout = 10 * time.Second

var errNoTurn = domain.NewError(domain.Unavailable, "request.tooManyLargeRequests")

// turns lets the public's large requests run a few at a time. Go shares the cores among goroutines, and gqlgen starts
// one for each item of a list, so a hundred large answers at once would leave purchases no time at all.
// With a nil value nobody waits.
type turns chan struct{}

func newTurns() turns { return make(turns, max(1, runtime.GOMAXPROCS(0)/2)) }

// turns is nil for staff, who must not wait behind a crowd.
func (r *request) turns() turns {
	if r.identity.IsStaff() {
		return nil
	}
	return r.handler.turns
}

func (t turns) take(ctx context.Context) error {
	if t == nil {
		return nil
	}
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return errNoTurn
	}
}

func (t turns) free() {
	if t != nil {
		<-t
	}
}

// answerSize follows an answer as it is made, since its cost only guesses at the length of its lists.
type answerSize struct {
	turns         turns
	items, fields atomic.Int64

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
	if a.fields.Add(1) > smallAnswerFields || a.items.Load() > smallAnswerItems {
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
	*a = answerSize{turns: a.turns}
}
