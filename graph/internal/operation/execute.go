package operation

import (
	"context"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
)

// Timeout bounds a query or mutation that carries no file.
const Timeout = 30 * time.Second

// ErrOverloaded is for work that the server has no room for. Nothing of it was done.
var ErrOverloaded = domain.NewError(domain.RateLimited, "request.overloaded")

// Execute runs a query or a mutation, in its place in the order of work. An answer without data did not run.
func (r *Runner) Execute(ctx context.Context, call *Call, timeout time.Duration) *graphql.Response {
	request := RequestOf(ctx)
	class := request.ReadClass()
	if class == overload.BuyerRead && call.Is(ast.Mutation) {
		class = overload.Purchase
	}
	if !r.Gate.Enter(ctx, class) {
		if call.busy = call.operation.onlyPurchases; call.busy {
			return r.dispatch(ctx, call, timeout)
		}
		return r.Failure(ctx, ErrOverloaded)
	}
	answer := r.dispatch(ctx, call, timeout)
	r.Gate.Leave(class)

	cost := call.size.cost + overload.CostOfSending(len(answer.Data))
	if IsRateLimited(answer) {
		class, cost = request.Class(overload.Invalid), cost+1
	}
	r.Gate.Charge(ctx, class, cost)
	return answer
}

func (r *Runner) dispatch(ctx context.Context, call *Call, timeout time.Duration) (answer *graphql.Response) {
	defer func() {
		if value := recover(); value != nil {
			answer = r.Failure(ctx, recovered(ctx, value))
		}
	}()
	if call.operation.plan == nil && !r.shares(ctx, call) { // Those two keep their own time.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	defer call.size.end()
	next, running := r.executor.DispatchOperation(r.begin(ctx, call), call.gqlgen)
	if answer = next(running); answer == nil {
		return r.Failure(ctx, domain.Outage(ctx.Err())) // The client has hung up.
	}
	return answer
}

// Subscribe sends each event until ctx or the subscription ends. It gives the errors that kept it from going on.
func (r *Runner) Subscribe(ctx context.Context, call *Call, send func(*graphql.Response)) (failed gqlerror.List) {
	defer func() {
		if value := recover(); value != nil {
			failed = r.Failure(ctx, recovered(ctx, value)).Errors
		}
	}()
	class := RequestOf(ctx).Class(overload.Update)
	r.Gate.Charge(ctx, class, statementCost)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer call.size.end()
	next, running := r.executor.DispatchOperation(r.begin(ctx, call), call.gqlgen)
	for {
		call.size.cost = 0
		event := next(running)
		call.size.end() // Before sending, which a slow client can hold up.
		if event == nil || ctx.Err() != nil {
			return nil
		}
		if event.Data == nil {
			return event.Errors
		}
		send(event)
		r.Gate.Charge(ctx, class, 1+call.size.cost) // Changes that come meanwhile are merged.
	}
}

func (r *Runner) begin(ctx context.Context, call *Call) context.Context {
	request := RequestOf(ctx)
	if !request.Identity.IsStaff() { // Staff must not wait behind a crowd.
		call.size.turns = r.answerTurns
	}
	// Buyers' reads share their statements, and a subscription's are made for all who watch.
	if request.ReadClass() == overload.Anonymous && call.operation.readsRows && !call.Is(ast.Subscription) {
		call.size.cost = statementCost
	}
	return context.WithValue(ctx, callKey{}, call)
}

// InterceptResponse gives a planned or a shared answer where there may be one.
func (h hooks) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	switch call := callOf(ctx); {
	case call.operation.plan != nil:
		return answerByPlan(ctx, call, next)
	case h.shares(ctx, call):
		return h.answerShared(ctx, call)
	}
	return next(ctx)
}

// InterceptField measures the answer, and stands in for the resolver of a purchase that found no room or has failed.
func (h hooks) InterceptField(ctx context.Context, next graphql.Resolver) (any, error) {
	call := callOf(ctx)
	switch {
	case call.busy && graphql.GetFieldContext(ctx).Object == "Mutation":
		next = h.BusyPurchase
	case call.planFailure != nil && graphql.GetFieldContext(ctx).Object == "Mutation":
		next = func(context.Context) (any, error) { return nil, call.planFailure }
	}
	value, err := call.size.resolve(ctx, next)
	if err != nil {
		return h.explainSlowness(ctx, call, err)
	}
	return value, nil
}

// explainSlowness calls a timeout in a rush overload, and not an outage. Both of its answers say that nothing was
// done, so a mutation that may have done something keeps its error.
func (r *Runner) explainSlowness(ctx context.Context, call *Call, err error) (any, error) {
	switch {
	case !r.Gate.InRush() || !r.IsOnlySlow(err):
	case call.Is(ast.Query):
		return nil, ErrOverloaded
	case call.operation.onlyPurchases && graphql.GetFieldContext(ctx).Object == "Mutation":
		return r.BusyPurchase(ctx)
	}
	return nil, err
}
