package orders

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
)

// List gives a page of the orders that the caller may see, newest first.
func (s *Service) List(ctx context.Context, who domain.Caller, filter domain.OrderFilter, page domain.PageRequest) (domain.Page[*ent.Order], error) {
	q, problem := newSearch(who, filter)
	if problem != nil {
		return domain.Page[*ent.Order]{}, problem.At("filter")
	}
	query := s.db.Order.Query().Where(q.where()...)
	if page.After != 0 {
		query.Where(order.IDLT(page.After))
	}
	rows, err := query.Order(ent.Desc(order.FieldID)).Limit(page.First + 1).All(ctx)
	return domain.PageOf(rows, page), database.Explain(err)
}

// Count is the length of the list, or nil past domain.MaxCountRows.
func (s *Service) Count(ctx context.Context, who domain.Caller, filter domain.OrderFilter) (*int, error) {
	q, problem := newSearch(who, filter)
	if problem != nil {
		return nil, problem.At("filter")
	}
	ids, err := s.db.Order.Query().Where(q.where()...).Limit(domain.MaxCountRows + 1).IDs(ctx)
	if err != nil || len(ids) > domain.MaxCountRows {
		return nil, database.Explain(err)
	}
	return new(len(ids)), nil
}
