package graph

import (
	"context"
	"errors"

	"doorbuster/graph/model"
	"doorbuster/internal/domain"
)

// refusals splits a service's error into a payload's userErrors, or else a top-level error.
// A service gives a nil result with any error, so a mutation ends with:
//
//	userErrors, err := refusals(ctx, err)
//	return &model.Payload{Result: result, UserErrors: userErrors}, err
func refusals(ctx context.Context, err error) ([]*model.UserError, error) {
	if err == nil {
		return nil, nil
	}
	problems, many := errors.AsType[domain.Problems](err)
	if !many {
		problem, coded := errors.AsType[*domain.Error](err)
		if !coded || !problem.Code.IsRefusal() {
			return nil, err
		}
		problems = domain.Problems{problem}
	}
	list := make([]*model.UserError, len(problems))
	for i, problem := range problems {
		list[i] = &model.UserError{Code: problem.Code, Message: say(ctx, problem.Text), Field: problem.Field, OrderID: problem.OrderID}
	}
	return list, nil
}
