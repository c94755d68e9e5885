package graph

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// response is a GraphQL answer. Without data, the operation did not run.
type response struct {
	data   []byte
	errors gqlerror.List
}

// writeTo spares data, which is JSON already, from being checked and copied by encoding/json.
func (r response) writeTo(out *bytes.Buffer) {
	out.WriteByte('{')
	if len(r.errors) > 0 {
		out.WriteString(`"errors":`)
		writeJSON(out, r.errors[:min(len(r.errors), maxErrors)])
		out.WriteByte(',')
	}
	out.WriteString(`"data":`)
	if len(r.data) == 0 {
		out.WriteString("null")
	}
	out.Write(r.data)
	out.WriteByte('}')
}

func writeJSON(out *bytes.Buffer, value any) {
	text, _ := json.Marshal(value) // Only strings, numbers and lists of them come here.
	out.Write(text)
}

// execute runs a query or a mutation.
func (r *request) execute(ctx context.Context, c call, timeout time.Duration) (result response) {
	defer r.survive(ctx, &result.errors)
	if c.purchase != nil { // A purchase keeps its own, shorter time.
		if result, ran := c.purchase.run(ctx, r, c.variables); ran {
			return result
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ctx, size := r.begin(ctx, c)
	defer size.end()
	data := r.handler.schema.Exec(ctx)(ctx).Data
	return response{data, graphql.GetErrors(ctx)}
}

// subscribe sends each event until ctx or the subscription ends. It gives the errors that kept it from going on.
func (r *request) subscribe(ctx context.Context, c call, send func(response)) (failed gqlerror.List) {
	defer r.survive(ctx, &failed)
	seats := &r.handler.streams.subscriptions
	if !seats.take(r.identity.IsStaff()) {
		return r.failure(ctx, errFull).errors
	}
	defer seats.free()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ctx, size := r.begin(ctx, c)
	defer size.end()
	next := shareEvents(ctx, func(ctx context.Context) graphql.ResponseHandler {
		render := r.handler.schema.Exec(ctx)
		return func(ctx context.Context) *graphql.Response {
			ctx = graphql.WithFreshResponseContext(ctx)
			event := render(ctx)
			if event != nil {
				event.Errors = graphql.GetErrors(ctx)
			}
			return event
		}
	})
	if failed := graphql.GetErrors(ctx); failed != nil {
		return failed
	}
	for {
		event := next(ctx)
		size.end() // Before sending, which a slow client can hold up.
		if event == nil || ctx.Err() != nil {
			return nil
		}
		send(response{event.Data, event.Errors})
	}
}

// begin gives the context that the generated code runs in.
func (r *request) begin(ctx context.Context, c call) (context.Context, *answerSize) {
	size := &answerSize{turns: r.turns()}
	ctx = graphql.WithOperationContext(ctx, &graphql.OperationContext{
		Doc: c.document, Operation: c.OperationDefinition, OperationName: c.Name, Variables: c.variables,
		RecoverFunc:            recovered,
		ResolverMiddleware:     size.resolve,
		RootResolverMiddleware: func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) },
	})
	return graphql.WithResponseContext(ctx, r.present, recovered), size
}

// survive is deferred, and turns a panic outside any field into an error.
func (r *request) survive(ctx context.Context, failed *gqlerror.List) {
	if value := recover(); value != nil {
		*failed = r.failure(ctx, recovered(ctx, value)).errors
	}
}
