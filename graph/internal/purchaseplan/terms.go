package purchaseplan

import (
	"bytes"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// termsOfOrder plans an order's terms of use, which the sale page asks for with every purchase.
func (p *planner) termsOfOrder(field graphql.CollectedField) writer[*ent.Order] {
	boolean := func(_ context.Context, out *bytes.Buffer, b bool) { graphql.MarshalBoolean(b).MarshalGQL(out) }
	switch field.Name {
	case "lapsed":
		return resolved(p.orders.Lapsed, boolean)
	case "returnWhenLapsed":
		return resolved(p.orders.ReturnWhenLapsed, boolean)
	case "buyerMayReturn":
		return resolved(p.orders.BuyerMayReturn, boolean)
	case "validDays":
		return resolved(p.orders.ValidDays, leaf(orNull(graphql.MarshalInt), itself))
	case "timeZone":
		return resolved(p.orders.TimeZone, leaf(orNull(graphql.MarshalString), itself))
	case "minimumSpend":
		return resolved(p.orders.MinimumSpend, planObject(p, field.Selections, p.money))
	case "hours":
		return resolved(p.orders.Hours, list(planObject(p, field.Selections, p.hours), itself))
	}
	return nil
}

func (p *planner) hours(field graphql.CollectedField) writer[*domain.Hours] {
	switch field.Name {
	case "days":
		return list(leaf(graphql.MarshalString, func(day domain.Weekday) string { return string(day) }),
			func(h *domain.Hours) []domain.Weekday { return h.Days })
	case "from":
		return leaf(graphql.MarshalString, func(h *domain.Hours) string { return h.From })
	case "until":
		return leaf(graphql.MarshalString, func(h *domain.Hours) string { return h.Until })
	}
	return nil
}

// resolved writes the value of a resolver that cannot fail.
func resolved[V any](resolve func(context.Context, *ent.Order) (V, error), write writer[V]) writer[*ent.Order] {
	return func(ctx context.Context, out *bytes.Buffer, o *ent.Order) {
		value, _ := resolve(ctx, o)
		write(ctx, out, value)
	}
}

func itself[V any](value V) V { return value }
