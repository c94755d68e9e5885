// Package events lets subscribers share the bytes of an event. gqlgen would walk an event's fields once for every
// subscriber, and with this it does so once for each audience.
package events

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/graph/internal/operation"
	"doorbuster/internal/domain"
	"doorbuster/internal/live"
)

// audience is all that an event's bytes depend on besides the reading. Staff with the same rights share their events,
// and so do anonymous callers. A buyer shares with nobody else.
type audience struct {
	operation *ast.OperationDefinition
	variables string
	rights    domain.Caller
}

// rightsOf leaves out only what names an account or key, so that a new field of Caller keeps audiences apart.
func rightsOf(who domain.Caller) domain.Caller {
	who.ID, who.Name = 0, ""
	return who
}

// stream joins a subscription's resolver to Share.
type stream struct {
	audience audience
	// next is set by Relay. It waits for a reading, and calls render unless another subscriber has.
	next func(ctx context.Context, render graphql.ResponseHandler) *graphql.Response
}

type streamKey struct{}

func streamOf(ctx context.Context) *stream { return ctx.Value(streamKey{}).(*stream) }

// Share is the operation middleware that Audience and Relay need.
func Share(ctx context.Context, start graphql.OperationHandler) graphql.ResponseHandler {
	running := graphql.GetOperationContext(ctx)
	if running.Operation.Operation != ast.Subscription {
		return start(ctx)
	}
	variables, _ := json.Marshal(running.Variables) // They came as JSON.
	who := operation.RequestOf(ctx).Identity.Caller
	s := &stream{audience: audience{running.Operation, string(variables), rightsOf(who)}}
	render := start(context.WithValue(ctx, streamKey{}, s))
	if s.next == nil {
		return render
	}
	return func(ctx context.Context) *graphql.Response { return s.next(ctx, render) }
}

// Audience gives the audience of the subscription that is being resolved.
func Audience(ctx context.Context) live.Audience { return streamOf(ctx).audience }

// Relay gives the channel that a resolver returns. Only the readings that this subscriber must render pass through it.
func Relay[T, V any](ctx context.Context, readings <-chan *live.Reading[T], convert func(T) V) <-chan V {
	if readings == nil {
		return nil
	}
	s, values := streamOf(ctx), make(chan V, 1)
	s.next = func(ctx context.Context, render graphql.ResponseHandler) *graphql.Response {
		reading, open := <-readings // It closes when the subscription's context ends.
		if !open {
			return nil
		}
		renderOwn := func() *graphql.Response {
			values <- convert(reading.Value)
			return render(ctx)
		}
		var own *graphql.Response
		var rendered bool
		shared := reading.Rendered(s.audience, func() []byte {
			own, rendered = renderOwn(), true
			if own == nil || len(own.Errors) > 0 { // An error is in one caller's language, and may be theirs alone.
				return nil
			}
			return bytes.Clone(own.Data) // gqlgen uses its buffer again.
		})
		switch {
		case rendered:
			return own
		case shared == nil:
			return renderOwn()
		}
		return &graphql.Response{Data: shared}
	}
	return values
}

// Unchanged is the conversion for a reading that is already what the schema wants.
func Unchanged[T any](value T) T { return value }
