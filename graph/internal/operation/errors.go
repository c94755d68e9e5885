package operation

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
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

// persistedQueryNotFound is the code by which Apollo's and urql's clients know to send a query's text.
const persistedQueryNotFound = "PERSISTED_QUERY_NOT_FOUND"

// Failure is the answer to a request that could not run. In a rush it comes after all other work.
func (r *Runner) Failure(ctx context.Context, err error) *graphql.Response {
	r.Gate.Charge(ctx, RequestOf(ctx).Class(overload.Invalid), 1)
	problems, ok := errors.AsType[queryErrors](err)
	if !ok {
		return &graphql.Response{Errors: gqlerror.List{r.present(ctx, err)}}
	}
	if problems[0].Extensions["code"] == persistedQueryNotFound {
		return &graphql.Response{Errors: gqlerror.List(problems)}
	}
	r.OnFailure(domain.InvalidInput)
	var shown gqlerror.List
	for _, problem := range problems {
		shown = append(shown, &gqlerror.Error{
			Message: shorten(problem.Message), Locations: problem.Locations,
			Extensions: map[string]any{"code": domain.InvalidInput},
		})
	}
	return &graphql.Response{Errors: shown}
}

// CodeOf gives the code of an error in an answer, or "" if it is not one of ours.
func CodeOf(shown *gqlerror.Error) domain.Code {
	code, _ := shown.Extensions["code"].(domain.Code)
	return code
}

// IsRateLimited reports whether an answer asks its client to wait.
func IsRateLimited(answer *graphql.Response) bool {
	return len(answer.Errors) > 0 && CodeOf(answer.Errors[0]) == domain.RateLimited
}

// present makes a top-level error. Only a domain.Error's text reaches the caller: any other error is logged, and
// shown as INTERNAL with the request's ID.
func (r *Runner) present(ctx context.Context, err error) *gqlerror.Error {
	request, shown := RequestOf(ctx), &gqlerror.Error{}
	if placed, ok := errors.AsType[*gqlerror.Error](err); ok {
		shown.Path, shown.Locations = placed.Path, placed.Locations
	}
	coded, ok := errors.AsType[*domain.Error](database.Explain(err))
	if !ok {
		coded = domain.NewError(domain.Internal, "request.internal", "RequestID", request.ID)
	}

	code := topLevel(coded.Code)
	shown.Message, shown.Extensions = request.Say(coded.Text), map[string]any{"code": code}
	if len(coded.Field) > 0 {
		shown.Extensions["field"] = coded.Field
	}
	if code == domain.RateLimited {
		shown.Extensions["retryAfterMs"] = overload.RetryAfter.Milliseconds()
	}
	if code == domain.Unavailable && errors.Is(ctx.Err(), context.Canceled) {
		return shown // The client has hung up, which is no fault.
	}
	if code == domain.Internal || code == domain.Unavailable {
		shown.Extensions["requestId"] = request.ID
		r.logFault(ctx, code, shown.Path, err)
	}
	r.OnFailure(code)
	return shown
}

// topLevel keeps to the seven codes that the API promises there. A query has no userErrors for its refusals.
func topLevel(code domain.Code) domain.Code {
	switch {
	case code == domain.Busy:
		return domain.RateLimited
	case code == domain.InProgress:
		return domain.Unavailable
	case code.IsRefusal():
		return domain.InvalidInput
	}
	return code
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
