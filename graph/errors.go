package graph

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

func badRequest(messageID string, namesAndValues ...any) *domain.Error {
	return domain.NewError(domain.InvalidInput, messageID, namesAndValues...)
}

// queryErrors are what the parser or the validator has against a query. They are in English only.
type queryErrors gqlerror.List

func (e queryErrors) Error() string { return gqlerror.List(e).Error() }

func (e queryErrors) Unwrap() error { return &domain.Error{Code: domain.InvalidInput} }

func malformed(err error) error { return queryErrors{gqlerror.WrapIfUnwrapped(err)} }

// failure is the answer to a request that could not run.
func (r *request) failure(ctx context.Context, err error) response {
	problems, ok := errors.AsType[queryErrors](err)
	if !ok {
		return response{errors: gqlerror.List{r.present(ctx, err)}}
	}
	r.handler.OnFailure(domain.InvalidInput)
	var shown gqlerror.List
	for _, problem := range problems[:min(len(problems), maxErrors)] {
		shown = append(shown, &gqlerror.Error{
			Message: shorten(problem.Message), Locations: problem.Locations, Extensions: map[string]any{"code": domain.InvalidInput},
		})
	}
	return response{errors: shown}
}

// present makes a top-level error. Only a domain.Error's text reaches the caller: any other error is logged, and
// shown as INTERNAL with the request's ID.
func (r *request) present(ctx context.Context, err error) *gqlerror.Error {
	shown := &gqlerror.Error{}
	var argument []string
	if placed, ok := errors.AsType[*gqlerror.Error](err); ok {
		shown.Path, shown.Locations = placed.Path, placed.Locations
		// gqlgen puts the way to a bad argument after the path of its field.
		if field := graphql.GetFieldContext(ctx); field != nil && len(placed.Path) > len(field.Path()) {
			shown.Path = field.Path()
			argument = pathNames(placed.Path[len(shown.Path):])
		}
	}
	coded, ok := errors.AsType[*domain.Error](database.Explain(err))
	switch {
	case !ok && argument != nil:
		coded = badRequest("request.wrongType")
	case !ok:
		coded = domain.NewError(domain.Internal, "request.internal", "RequestID", r.id)
	}
	if argument != nil {
		coded = coded.At(argument...)
	}

	code := topLevel(coded.Code)
	shown.Message, shown.Extensions = r.say(coded.Text), map[string]any{"code": code}
	if len(coded.Field) > 0 {
		shown.Extensions["field"] = coded.Field
	}
	if code == domain.Unavailable && errors.Is(ctx.Err(), context.Canceled) {
		return shown // The client has hung up, which is no fault.
	}
	if code == domain.Internal || code == domain.Unavailable {
		shown.Extensions["requestId"] = r.id
		r.logFault(ctx, code, shown.Path, err)
	}
	r.handler.OnFailure(code)
	return shown
}

// topLevel keeps to the seven codes that the API promises there. A query has no userErrors for its refusals.
func topLevel(code domain.Code) domain.Code {
	switch {
	case code == domain.Busy || code == domain.InProgress:
		return domain.Unavailable
	case code.IsRefusal():
		return domain.InvalidInput
	}
	return code
}

func pathNames(path ast.Path) []string {
	names := make([]string, len(path))
	for i, step := range path {
		names[i] = fmt.Sprint(step)
	}
	return names
}

// shorten bounds text that may quote the request.
func shorten(text string) string {
	const maxBytes = 300
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}

// panicError hides its value from errors.As, so that a panic is INTERNAL whatever it carried.
type panicError struct {
	value any
	stack []byte
}

func (e *panicError) Error() string { return fmt.Sprintf("panic: %v", e.value) }

func recovered(_ context.Context, value any) error { return &panicError{value, debug.Stack()} }

func isType[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
