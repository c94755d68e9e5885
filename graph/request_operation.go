package graph

import (
	"context"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"doorbuster/internal/domain"
)

// A parsed query takes about a hundred times the room of its text.
const (
	maxCachedQueryBytes = 16 << 10
	maxCacheBytes       = 256 << 10
)

var errNoQuery = domain.Invalid("query", "request.noQuery")

// operation is what follows from a query's text alone. It is shared by all requests that send that text.
type operation struct {
	*ast.OperationDefinition
	document *ast.QueryDocument
	access   access
	// neverNull covers the whole document.
	neverNull map[*ast.VariableDefinition]bool
	// purchase is nil unless the operation is a simple purchase.
	purchase *purchasePlan
}

// call is an operation that its caller may run, with its variables.
type call struct {
	*operation
	variables map[string]any
}

func (c call) is(kind ast.Operation) bool { return c.operation != nil && c.Operation == kind }

// prepare makes every check that needs no database. With an error the call cannot run, but may tell its kind.
func (r *request) prepare(ctx context.Context, p params) (c call, err error) {
	operations, err := r.operationsOf(ctx, p.Query)
	if err != nil {
		return c, err
	}
	if c.operation, err = choose(operations, p.OperationName); err != nil {
		return c, err
	}
	if err = c.access.check(r.identity.Caller); err != nil {
		return c, err
	}
	if c.variables, err = coerceVariables(r.handler.schema.Schema(), c.operation, p.Variables); err != nil {
		return c, err
	}
	if c.purchase == nil { // A plan has no lists to speak of.
		err = checkCost(c)
	}
	return c, err
}

func choose(operations []*operation, name string) (*operation, error) {
	if name == "" && len(operations) == 1 {
		return operations[0], nil
	}
	for _, operation := range operations {
		if operation.Name == name {
			return operation, nil
		}
	}
	return nil, domain.Invalid("operationName", "request.unknownOperation")
}

// operationsOf has a long query wait for its turn unless it is cached, since checking one can take a tenth of a second.
func (r *request) operationsOf(ctx context.Context, query string) ([]*operation, error) {
	if operations := r.handler.documents.get(query); operations != nil {
		return operations, nil
	}
	if len(query) > smallQueryBytes {
		ctx, cancel := context.WithTimeout(ctx, queryTurnTimeout)
		defer cancel()
		turns := r.turns()
		if err := turns.take(ctx); err != nil {
			return nil, err
		}
		defer turns.free()
		// A crowd sends one query, and the first to get a turn has compiled it for the rest.
		if operations := r.handler.documents.get(query); operations != nil {
			return operations, nil
		}
	}
	return r.handler.compile(query)
}

func (h *Handler) compile(query string) ([]*operation, error) {
	query = strings.Clone(query) // The cache must not keep the rest of the body.
	source, schema := &ast.Source{Input: query}, h.schema.Schema()
	if err := checkTokens(source); err != nil {
		return nil, err
	}
	document, err := parser.ParseQuery(source)
	if err != nil {
		return nil, malformed(err)
	}
	if len(document.Operations) == 0 {
		return nil, errNoQuery
	}
	// Validation takes time in the square of the number of fields, so they are counted first.
	if err := checkShape(document); err != nil {
		return nil, err
	}
	if problems := validator.ValidateWithRules(schema, document, rules.NewDefaultRules()); len(problems) > 0 {
		return nil, queryErrors(problems)
	}
	operations, required := make([]*operation, len(document.Operations)), neverNull(schema, document)
	for i, definition := range document.Operations {
		operations[i] = &operation{
			OperationDefinition: definition, document: document, neverNull: required,
			access: accessOf(schema, definition), purchase: h.resolver.planPurchase(query, document, definition),
		}
	}
	h.documents.add(query, operations)
	return operations, nil
}

// documentCache holds compiled queries. When it is full it starts again: the few that a crowd sends are back at once,
// and reading needs no exclusive lock.
type documentCache struct {
	mu      sync.RWMutex
	byQuery map[string][]*operation
	bytes   int
}

func (c *documentCache) get(query string) []*operation {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.byQuery[query]
}

func (c *documentCache) add(query string, operations []*operation) {
	if len(query) > maxCachedQueryBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += len(query); c.byQuery == nil || c.bytes > maxCacheBytes {
		c.byQuery, c.bytes = map[string][]*operation{}, len(query)
	}
	c.byQuery[query] = operations
}
