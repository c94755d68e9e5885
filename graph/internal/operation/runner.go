// Package operation checks, limits and runs GraphQL operations. It runs them on gqlgen's executor, to which it adds
// itself as the last extension. Read runner.go, prepare.go and execute.go in that order.
package operation

import (
	"context"
	"log/slog"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/internal/domain"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/platform/overload"
)

// Config is what a Runner needs.
type Config struct {
	Schema     graphql.ExecutableSchema
	Extensions []graphql.HandlerExtension
	// AroundOperations is the innermost operation middleware.
	AroundOperations graphql.OperationMiddleware
	Gate             *overload.Gate
	Log              *slog.Logger
	// OnFailure is told of each top-level error.
	OnFailure func(domain.Code)

	// PlanAnswer gives nil unless it can run the operation faster than the generated code.
	PlanAnswer func(*ast.QueryDocument, *ast.OperationDefinition) *AnswerPlan
	// BusyPurchase is the value of purchaseVoucher when there is no room to run it.
	BusyPurchase func(context.Context) (any, error)
	// IsOnlySlow reports whether an error is a timeout that stored nothing, with the database answering.
	IsOnlySlow func(error) bool
}

// Runner runs the operations of one server. Each method needs a context from WithRequest.
type Runner struct {
	Config
	executor *executor.Executor
	// everyField is set when an extension wants to see each field, which planned and shared answers would hide.
	everyField bool

	queries      textCache[compiledQuery]
	sharedReads  coalesce.Repeats[sharedKey, sharedAnswer]
	compileTurns *turns
	answerTurns  *turns
	faults       faultLog
}

// NewRunner makes a Runner.
func NewRunner(cfg Config) *Runner {
	r := &Runner{
		Config: cfg, executor: executor.New(cfg.Schema),
		compileTurns: newTurns(compileTurnTimeout), answerTurns: newTurns(answerTurnTimeout),
	}
	r.executor.SetErrorPresenter(r.present)
	r.executor.SetRecoverFunc(recovered)
	r.executor.SetQueryCache(checkedDocument{})
	r.executor.Use(extension.Introspection{})
	r.executor.Use(extension.AutomaticPersistedQuery{Cache: &persistedQueries{}})
	for _, added := range cfg.Extensions {
		r.executor.Use(added)
		switch added.(type) {
		case graphql.FieldInterceptor, graphql.RootFieldInterceptor:
			r.everyField = true
		}
	}
	r.executor.AroundOperations(cfg.AroundOperations)
	r.executor.Use(hooks{r})
	return r
}

// hooks is the Runner as an extension of gqlgen.
type hooks struct{ *Runner }

var _ interface {
	graphql.OperationParameterMutator
	graphql.ResponseInterceptor
	graphql.FieldInterceptor
} = hooks{}

func (hooks) ExtensionName() string { return "Doorbuster" }

func (hooks) Validate(graphql.ExecutableSchema) error { return nil }
