package operation

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"doorbuster/graph/internal/access"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
)

// ErrNoQuery is for a request that names no operation.
var ErrNoQuery = domain.Invalid("query", "request.noQuery")

// operation is what follows from a query's text alone. It is shared by all requests that send that text. For that
// reason a field counts for access and sharing even if @skip or @include leaves it out.
type operation struct {
	*ast.OperationDefinition
	document *ast.QueryDocument
	rules    access.Rules
	// neverNull covers the whole document.
	neverNull map[*ast.VariableDefinition]bool
	// withArguments has the fields that are given any, and conditional says whether directives may leave some out.
	withArguments []*ast.Field
	conditional   bool
	// cheap is set if no values of the variables can make it too costly.
	cheap bool
	// readsRows is false for an operation as light as {serverTime}.
	readsRows bool
	// shared is set for a query whose answer is the same for every buyer and anonymous caller.
	shared bool
	// onlyPurchases is set if every root field is purchaseVoucher.
	onlyPurchases bool
	plan          *AnswerPlan
}

// compiledQuery keeps an error too, so that repeating an invalid query costs little.
type compiledQuery struct {
	operations []*operation
	err        error
}

// operationsOf has a long query wait for its turn unless it is cached, since checking one can take a tenth of a second.
func (r *Runner) operationsOf(ctx context.Context, query string) ([]*operation, error) {
	if cached, ok := r.queries.get(query); ok {
		return cached.operations, cached.err
	}
	request, long := RequestOf(ctx), len(query) > smallQueryBytes
	if long && !request.Identity.IsStaff() {
		if err := r.compileTurns.take(ctx); err != nil {
			return nil, err
		}
		defer r.compileTurns.free()
		// A crowd sends one query, and the first to get a turn has compiled it for the rest.
		if cached, ok := r.queries.get(query); ok {
			return cached.operations, cached.err
		}
	}
	began := time.Now()
	operations, err := r.compile(query)
	r.queries.add(query, len(query), compiledQuery{operations, err})

	// A purchase with its values written out is a new query each time, and must not wait among the reads.
	if cost := overload.CostOfTime(time.Since(began)); err != nil {
		r.Gate.Charge(ctx, request.Class(overload.Invalid), cost)
	} else if long || !request.Identity.IsBuyer() || operations[0].Operation != ast.Mutation {
		r.Gate.Charge(ctx, request.ReadClass(), cost)
	}
	return operations, err
}

func (r *Runner) compile(query string) ([]*operation, error) {
	source, schema := &ast.Source{Input: query}, r.Schema.Schema()
	if err := checkTokens(source); err != nil {
		return nil, err
	}
	document, err := parser.ParseQuery(source)
	if err != nil {
		return nil, malformed(err)
	}
	if len(document.Operations) == 0 {
		return nil, ErrNoQuery
	}
	// Validation takes time in the square of the number of fields, so they are counted first.
	if err := checkShape(document); err != nil {
		return nil, err
	}
	if problems := validator.ValidateWithRules(schema, document, rules.NewDefaultRules()); len(problems) > 0 {
		return nil, queryErrors(slices.Clone(problems[:min(len(problems), MaxErrors)]))
	}
	operations, required := make([]*operation, len(document.Operations)), neverNull(schema, document)
	for i, definition := range document.Operations {
		op := &operation{
			OperationDefinition: definition, document: document, neverNull: required, conditional: strings.Contains(query, "@"),
		}
		r.describe(op)
		operations[i] = op
	}
	return operations, nil
}

// describe fills in what follows from the operation's fields.
func (r *Runner) describe(op *operation) {
	fields := fieldsIn(op.SelectionSet, nil)
	op.rules, op.onlyPurchases = access.RulesFor(fields), op.Operation == ast.Mutation
	for _, field := range fields {
		if len(field.Arguments) > 0 {
			op.withArguments = append(op.withArguments, field)
		}
		op.readsRows = op.readsRows || len(field.SelectionSet) > 0
		if field.ObjectDefinition == r.Schema.Schema().Mutation && field.Name != "purchaseVoucher" {
			op.onlyPurchases = false
		}
	}
	op.cheap = !slices.ContainsFunc(op.withArguments, setsPageSize) && checkCost(op, nil) == nil
	if r.everyField {
		return
	}
	op.shared = op.Operation == ast.Query && op.readsRows && !slices.ContainsFunc(fields, mayDependOnCaller)
	if !op.conditional { // A directive may make the answer's shape depend on the variables.
		op.plan = r.PlanAnswer(op.document, op.OperationDefinition)
	}
}

// fieldsIn lists the fields at every depth, parents first. It passes over selections whose directives skipped picks.
func fieldsIn(selections ast.SelectionSet, skipped func(ast.DirectiveList) bool) (fields []*ast.Field) {
	for _, selection := range selections {
		var directives ast.DirectiveList
		var inner ast.SelectionSet
		switch s := selection.(type) {
		case *ast.Field:
			directives, inner = s.Directives, s.SelectionSet
		case *ast.InlineFragment:
			directives, inner = s.Directives, s.SelectionSet
		case *ast.FragmentSpread:
			directives, inner = s.Directives, s.Definition.SelectionSet
		}
		if skipped != nil && skipped(directives) {
			continue
		}
		if field, ok := selection.(*ast.Field); ok {
			fields = append(fields, field)
		}
		fields = append(fields, fieldsIn(inner, skipped)...)
	}
	return fields
}
