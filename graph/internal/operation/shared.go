package operation

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/graph/generated"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/platform/overload"
)

// Callers who send the same public query at the same time share the bytes of one answer. It is made after all of
// them have asked, so it is as fresh as their own, serverTime included. It is made for an anonymous caller, so even a
// wrong @shared mark cannot show one caller another's data.

type sharedKey struct {
	operation           *operation
	variables, language string
}

type sharedAnswer struct {
	data []byte
	// errors are not yet fit to show: each caller gets them under their own request ID.
	errors gqlerror.List
	cost   overload.Cost
}

// mayDependOnCaller is true unless the schema says otherwise, so that a new resolver is not shared by mistake.
func mayDependOnCaller(field *ast.Field) bool {
	return field.Definition.Directives.ForName("shared") == nil && hasResolver(field.ObjectDefinition.Name, field.Name)
}

// hasResolver reports whether a field has code of its own, which could look at the caller. It searches the interfaces
// that gqlgen has generated, whose names differ from the schema's only in case.
func hasResolver(typeName, fieldName string) bool {
	for object := range reflect.TypeFor[generated.ResolverRoot]().Methods() {
		if strings.EqualFold(object.Name, typeName) {
			for field := range object.Type.Out(0).Methods() {
				if strings.EqualFold(field.Name, strings.ReplaceAll(fieldName, "_", "")) {
					return true
				}
			}
		}
	}
	return false
}

// shares leaves out staff, who see drafts.
func (r *Runner) shares(ctx context.Context, call *Call) bool {
	return call.operation.shared && !RequestOf(ctx).Identity.IsStaff()
}

func (r *Runner) answerShared(ctx context.Context, call *Call) *graphql.Response {
	variables, _ := json.Marshal(call.gqlgen.Variables) // They came as JSON. The keys are sorted.
	key := sharedKey{call.operation, string(variables), messages.Language(RequestOf(ctx).Header("Accept-Language"))}
	shared, callers := r.sharedReads.Do(key, func() sharedAnswer { return r.readForAll(call, key.language) })

	call.size.cost = shared.cost / overload.Cost(callers)
	answer := &graphql.Response{Data: shared.data}
	for _, err := range shared.errors[:min(len(shared.errors), MaxErrors)] {
		answer.Errors = append(answer.Errors, r.present(ctx, err))
	}
	answer.Extensions = graphql.GetExtensions(ctx)
	return answer
}

// readForAll takes nothing from the context of the caller who happens to run it, who may also hang up.
func (r *Runner) readForAll(first *Call, language string) (answer sharedAnswer) {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	defer func() {
		if value := recover(); value != nil {
			answer = sharedAnswer{errors: gqlerror.List{{Err: recovered(ctx, value)}}}
		}
	}()
	call := &Call{operation: first.operation}
	defer call.size.end()
	ctx = WithRequest(ctx, &Request{HTTP: &http.Request{Header: http.Header{"Accept-Language": {language}}}})
	ctx = graphql.WithOperationContext(r.begin(ctx, call), first.gqlgen)
	ctx = graphql.WithResponseContext(ctx, graphql.DefaultErrorPresenter, recovered)
	data := r.Schema.Exec(ctx)(ctx).Data
	call.size.end()
	return sharedAnswer{data, graphql.GetErrors(ctx), call.size.cost}
}
