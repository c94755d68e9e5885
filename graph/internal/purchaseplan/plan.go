// Package purchaseplan runs the usual purchase. gqlgen works out an operation's fields, its arguments and the shape of
// its answer anew for each request, which takes over a sixth of a purchase's time; a plan does it once for each query.
//
// The plan runs inside gqlgen's executor, which still words any error. An operation that selects a field that is not
// listed here gets no plan, and is only slower. TestAPlannedPurchaseAnswersAsGqlgenDoes compares the bytes.
package purchaseplan

import (
	"bytes"
	"context"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/ent"
	"doorbuster/graph/generated"
	"doorbuster/graph/internal/operation"
	"doorbuster/graph/model"
	"doorbuster/internal/domain"
)

// New gives nil unless the operation is one purchase that reads nothing more from the database. The document must be
// valid, and have no directives.
func New(resolvers generated.ResolverRoot, document *ast.QueryDocument, definition *ast.OperationDefinition) *operation.AnswerPlan {
	p := &planner{resolvers: resolvers, orders: resolvers.Order(), document: document}
	roots := p.collect(definition.SelectionSet)
	if definition.Operation != ast.Mutation || len(roots) != 1 || roots[0].Name != "purchaseVoucher" {
		return nil
	}
	resolve, write := planResolver(p, roots[0].Field), planObject(p, roots[0].Selections, p.payload)
	if p.unfit {
		return nil
	}
	start := `{"` + roots[0].Alias + `":`
	return &operation.AnswerPlan{Resolve: resolve, Write: func(ctx context.Context, payload any) []byte {
		const usualBytes = 256
		out := bytes.NewBuffer(append(make([]byte, 0, usualBytes), start...))
		write(ctx, out, payload.(*model.PurchaseVoucherPayload))
		return append(out.Bytes(), '}')
	}}
}

// writer writes one value of an answer as JSON.
type writer[T any] func(ctx context.Context, out *bytes.Buffer, from T)

// planner makes a writer for each field. Its methods give nil for a field that may wait or fail.
type planner struct {
	resolvers generated.ResolverRoot
	orders    generated.OrderResolver
	document  *ast.QueryDocument
	unfit     bool
}

func (p *planner) collect(selections ast.SelectionSet) []graphql.CollectedField {
	return graphql.CollectFields(&graphql.OperationContext{Doc: p.document}, selections, nil)
}

func (p *planner) payload(field graphql.CollectedField) writer[*model.PurchaseVoucherPayload] {
	switch field.Name {
	case "order":
		order := planObject(p, field.Selections, p.order)
		return func(ctx context.Context, out *bytes.Buffer, from *model.PurchaseVoucherPayload) {
			order(ctx, out, from.Order)
		}
	case "userErrors":
		return list(planObject(p, field.Selections, p.userError),
			func(from *model.PurchaseVoucherPayload) []*model.UserError { return from.UserErrors })
	}
	return nil
}

func (p *planner) userError(field graphql.CollectedField) writer[*model.UserError] {
	switch field.Name {
	case "code":
		return leaf(graphql.MarshalString, func(e *model.UserError) string { return string(e.Code) })
	case "message":
		return leaf(graphql.MarshalString, func(e *model.UserError) string { return e.Message })
	case "field":
		return leaf(marshalStrings, func(e *model.UserError) []string { return e.Field })
	case "retryAfterMs":
		return leaf(orNull(graphql.MarshalInt), func(e *model.UserError) *int { return e.RetryAfterMs })
	}
	return nil
}

func (p *planner) order(field graphql.CollectedField) writer[*ent.Order] {
	switch field.Name {
	case "price", "faceValue":
		money, read := planObject(p, field.Selections, p.money), (*ent.Order).FaceValue
		if field.Name == "price" {
			read = func(o *ent.Order) *domain.Money { return new(o.Price()) }
		}
		return func(ctx context.Context, out *bytes.Buffer, o *ent.Order) { money(ctx, out, read(o)) }
	case "voucher":
		return planObject(p, field.Selections, p.voucherOfOrder)
	case "code":
		return func(ctx context.Context, out *bytes.Buffer, o *ent.Order) {
			code, _ := p.orders.Code(ctx, o) // It cannot fail.
			orNull(graphql.MarshalString)(code).MarshalGQL(out)
		}
	case "cancellable":
		return func(ctx context.Context, out *bytes.Buffer, o *ent.Order) {
			may, _ := p.orders.Cancellable(ctx, o) // It cannot fail.
			graphql.MarshalBoolean(may).MarshalGQL(out)
		}
	}
	if write := p.termsOfOrder(field); write != nil {
		return write
	}
	return orderLeaves[field.Name]
}

var orderLeaves = map[string]writer[*ent.Order]{
	"id":          leaf(model.MarshalID, func(o *ent.Order) int64 { return o.ID }),
	"buyerId":     leaf(graphql.MarshalString, func(o *ent.Order) string { return o.BuyerID }),
	"status":      leaf(graphql.MarshalString, func(o *ent.Order) string { return string(o.Status) }),
	"source":      leaf(graphql.MarshalString, func(o *ent.Order) string { return string(o.Source) }),
	"title":       leaf(graphql.MarshalString, func(o *ent.Order) string { return o.Title }),
	"createdAt":   leaf(model.MarshalDateTime, func(o *ent.Order) time.Time { return o.CreatedAt }),
	"validFrom":   leaf(orNull(model.MarshalDateTime), func(o *ent.Order) *time.Time { return o.ValidFrom }),
	"validUntil":  leaf(orNull(model.MarshalDateTime), func(o *ent.Order) *time.Time { return o.ValidUntil }),
	"expiresAt":   leaf(orNull(model.MarshalDateTime), (*ent.Order).ExpiresAt),
	"confirmedAt": leaf(orNull(model.MarshalDateTime), func(o *ent.Order) *time.Time { return o.ConfirmedAt }),
	"redeemedAt":  leaf(orNull(model.MarshalDateTime), func(o *ent.Order) *time.Time { return o.RedeemedAt }),
	"refundDue":   leaf(graphql.MarshalBoolean, func(o *ent.Order) bool { return o.RefundDue }),
	"version":     leaf(graphql.MarshalInt, func(o *ent.Order) int { return o.Version }),
}

func (p *planner) voucherOfOrder(field graphql.CollectedField) writer[*ent.Order] {
	if field.Name == "id" {
		return leaf(model.MarshalID, func(o *ent.Order) int64 { return o.VoucherID })
	}
	return nil
}

func (p *planner) money(field graphql.CollectedField) writer[*domain.Money] {
	switch field.Name {
	case "amount":
		return leaf(graphql.MarshalString, func(m *domain.Money) string { return m.Amount })
	case "currency":
		return leaf(graphql.MarshalString, func(m *domain.Money) string { return m.Currency })
	}
	return nil
}

// planObject writes the selected fields of a T, or null.
func planObject[T any](p *planner, selections ast.SelectionSet, plan func(graphql.CollectedField) writer[*T]) writer[*T] {
	fields := p.collect(selections)
	labels, writers, before := make([]string, len(fields)), make([]writer[*T], len(fields)), "{"
	for i, field := range fields {
		labels[i], before = before+`"`+field.Alias+`":`, ","
		if field.Name == "__typename" {
			writers[i] = leaf(graphql.MarshalString, func(*T) string { return field.ObjectDefinition.Name })
		} else if writers[i] = plan(field); writers[i] == nil {
			p.unfit = true
		}
	}
	return func(ctx context.Context, out *bytes.Buffer, from *T) {
		if from == nil {
			out.WriteString("null")
			return
		}
		for i, write := range writers {
			out.WriteString(labels[i])
			write(ctx, out, from)
		}
		out.WriteByte('}')
	}
}

func list[T, V any](write writer[V], read func(T) []V) writer[T] {
	return func(ctx context.Context, out *bytes.Buffer, from T) {
		out.WriteByte('[')
		for i, item := range read(from) {
			if i > 0 {
				out.WriteByte(',')
			}
			write(ctx, out, item)
		}
		out.WriteByte(']')
	}
}

func leaf[T, V any](marshal func(V) graphql.Marshaler, read func(T) V) writer[T] {
	return func(_ context.Context, out *bytes.Buffer, from T) { marshal(read(from)).MarshalGQL(out) }
}

func orNull[V any](marshal func(V) graphql.Marshaler) func(*V) graphql.Marshaler {
	return func(value *V) graphql.Marshaler {
		if value == nil {
			return graphql.Null
		}
		return marshal(*value)
	}
}

func marshalStrings(texts []string) graphql.Marshaler {
	if texts == nil {
		return graphql.Null
	}
	list := make(graphql.Array, len(texts))
	for i, text := range texts {
		list[i] = graphql.MarshalString(text)
	}
	return list
}
