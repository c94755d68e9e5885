package graph

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/internal/domain"
	"doorbuster/internal/live"
)

// eventAudience is all that an event's bytes depend on besides the reading. Staff of one role share their events, and
// so do anonymous callers. A buyer shares with nobody else.
type eventAudience struct {
	operation              *ast.OperationDefinition
	variables              string
	role                   domain.Role
	buyerID                string
	campaignID, merchantID int64
}

// events joins a subscription's resolver to shareEvents.
type events struct {
	audience eventAudience
	// next is set by relay. It waits for a reading, and calls render unless another subscriber has.
	next func(ctx context.Context, render graphql.ResponseHandler) *graphql.Response
}

type eventsKey struct{}

func eventsOf(ctx context.Context) *events { return ctx.Value(eventsKey{}).(*events) }

// shareEvents is operation middleware. gqlgen would walk the fields of each event once for every subscriber, and
// with this it does so once for each audience.
func shareEvents(ctx context.Context, start graphql.OperationHandler) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	if operation.Operation.Operation != ast.Subscription {
		return start(ctx)
	}
	who := callerOf(ctx)
	variables, _ := json.Marshal(operation.Variables) // They came as JSON.
	stream := &events{audience: eventAudience{
		operation: operation.Operation, variables: string(variables),
		role: who.Role, buyerID: who.BuyerID, campaignID: who.CampaignID, merchantID: who.MerchantID,
	}}
	render := start(context.WithValue(ctx, eventsKey{}, stream))
	if stream.next == nil {
		return render
	}
	return func(ctx context.Context) *graphql.Response { return stream.next(ctx, render) }
}

// relay gives the channel that a resolver returns. Only the readings that this subscriber has to render pass through it.
func relay[T, V any](ctx context.Context, readings <-chan *live.Reading[T], convert func(T) V) <-chan V {
	if readings == nil {
		return nil
	}
	stream, values := eventsOf(ctx), make(chan V, 1)
	stream.next = func(ctx context.Context, render graphql.ResponseHandler) *graphql.Response {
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
		shared := reading.Rendered(stream.audience, func() []byte {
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

func unchanged[T any](value T) T { return value }
