package graph

import (
	"context"

	"doorbuster/graph/model"
	"doorbuster/internal/files"
)

func importPayload(ctx context.Context, result files.Result, err error) (*model.ImportPayload, error) {
	payload := &model.ImportPayload{Added: result.Added, Duplicates: result.Duplicates, Preview: result.Preview}
	for _, problem := range result.Problems {
		payload.Problems = append(payload.Problems, &model.RowProblem{Line: problem.Line, Message: say(ctx, problem.Message)})
	}
	payload.UserErrors, err = refusals(ctx, err)
	return payload, err
}
