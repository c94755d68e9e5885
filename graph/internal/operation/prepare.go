package operation

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/internal/domain"
)

// Call is an operation with its variables, for one caller.
type Call struct {
	operation *operation
	gqlgen    *graphql.OperationContext
	size      answerSize
	// busy is set for a purchase that found no room.
	busy bool
	// planFailure is how a planned purchase ended, if it gave no payload. It must not run a second time.
	planFailure error
	// refusal is why the operation may not run.
	refusal error
}

type callKey struct{}

func callOf(ctx context.Context) *Call { return ctx.Value(callKey{}).(*Call) }

// Is reports whether the operation is known to be of this kind.
func (c *Call) Is(kind ast.Operation) bool {
	return c != nil && c.operation != nil && c.operation.Operation == kind
}

// SetFile gives an Upload variable its file, which is read only once the call has been prepared.
func (c *Call) SetFile(variable string, file graphql.Upload) {
	if _, declared := c.gqlgen.Variables[variable].(graphql.Upload); declared {
		c.gqlgen.Variables[variable] = file
	}
}

// Prepare makes every check that needs no database. With an error the call cannot run, but may tell its kind.
func (r *Runner) Prepare(ctx context.Context, params *graphql.RawParams) (*Call, error) {
	call := &Call{}
	params.Headers = RequestOf(ctx).HTTP.Header
	var problems gqlerror.List
	ctx = graphql.StartOperationTrace(context.WithValue(ctx, callKey{}, call))
	call.gqlgen, problems = r.executor.CreateOperationContext(ctx, params)
	switch {
	case call.refusal != nil:
		return call, call.refusal
	case len(problems) > 0:
		return call, queryErrors(problems)
	}
	return call, nil
}

var errStopExecutor = gqlerror.Errorf("the call's refusal has the reason")

// MutateOperationParameters runs before gqlgen would parse and validate, which it does without our limits.
func (h hooks) MutateOperationParameters(ctx context.Context, params *graphql.RawParams) *gqlerror.Error {
	call := callOf(ctx)
	if call.refusal = h.check(ctx, call, params); call.refusal != nil {
		return errStopExecutor
	}
	return nil
}

func (r *Runner) check(ctx context.Context, call *Call, params *graphql.RawParams) error {
	operations, err := r.operationsOf(ctx, params.Query)
	if err != nil {
		return err
	}
	if call.operation, err = choose(operations, params.OperationName); err != nil {
		return err
	}
	op, schema := call.operation, r.Schema.Schema()
	if err = op.rules.Check(RequestOf(ctx).Identity.Caller); err != nil {
		return err
	}
	if params.Variables, err = coerceVariables(schema, op, params.Variables); err != nil {
		return err
	}
	if !op.cheap {
		if err = checkCost(op, params.Variables); err != nil {
			return err
		}
	}
	return checkArguments(schema, op, params.Variables)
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

// checkedDocument stands in for gqlgen's query cache, and hands it the document that check has validated.
type checkedDocument struct{}

func (checkedDocument) Get(ctx context.Context, _ string) (*ast.QueryDocument, bool) {
	return callOf(ctx).operation.document, true
}

func (checkedDocument) Add(context.Context, string, *ast.QueryDocument) {}
