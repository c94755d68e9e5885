package database

import (
	"context"

	"doorbuster/internal/domain"
)

// countable is any of ent's queries.
type countable[Q any] interface {
	Clone() Q
	Offset(int) Q
	Exist(context.Context) (bool, error)
	Count(context.Context) (int, error)
}

// Count is the length of a list, or nil past domain.MaxCountRows, where it stops reading.
func Count[Q countable[Q]](ctx context.Context, query Q) (*int, error) {
	if more, err := query.Clone().Offset(domain.MaxCountRows).Exist(ctx); err != nil || more {
		return nil, Explain(err)
	}
	n, err := query.Count(ctx)
	if err != nil {
		return nil, Explain(err)
	}
	return &n, nil
}
