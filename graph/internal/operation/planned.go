package operation

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
)

// AnswerPlan stands in for gqlgen's generated code in an operation whose only field is one purchase.
type AnswerPlan struct {
	Resolve func(ctx context.Context, variables map[string]any) (payload any, err error)
	// Write gives the answer's data.
	Write func(ctx context.Context, payload any) []byte
}

// answerByPlan leaves all that is unusual to the generated code, which next runs, so that errors have one wording.
func answerByPlan(ctx context.Context, call *Call, next graphql.ResponseHandler) *graphql.Response {
	if call.busy {
		return next(ctx)
	}
	payload, err := resolveByPlan(ctx, call)
	if call.planFailure = err; err != nil {
		return next(ctx)
	}
	return &graphql.Response{Data: call.operation.plan.Write(ctx, payload), Extensions: graphql.GetExtensions(ctx)}
}

func resolveByPlan(ctx context.Context, call *Call) (payload any, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = recovered(ctx, value)
		}
	}()
	return call.operation.plan.Resolve(ctx, call.gqlgen.Variables)
}
