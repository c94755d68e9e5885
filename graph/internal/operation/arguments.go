package operation

import (
	"errors"
	"slices"
	"strconv"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/graph/model"
	"doorbuster/internal/domain"
)

// scalarChecks has each scalar whose values validation does not look into.
var scalarChecks = map[string]func(value any) error{
	"ID":       func(value any) error { _, err := model.UnmarshalID(value); return err },
	"DateTime": func(value any) error { _, err := model.UnmarshalDateTime(value); return err },
	"Count":    func(value any) error { _, err := graphql.UnmarshalInt64(value); return err },
	"Upload":   func(value any) error { _, err := graphql.UnmarshalUpload(value); return err },
}

// checkArguments reads every argument, whether it is written out or a variable. gqlgen reads a field's only when it
// gets there, and by then an earlier mutation has taken effect.
func checkArguments(schema *ast.Schema, op *operation, variables map[string]any) error {
	for _, field := range op.withArguments {
		for _, argument := range field.Arguments {
			value, err := argument.Value.Value(variables)
			if err != nil {
				return malformed(err)
			}
			problem := checkScalars(schema, field.Definition.Arguments.ForName(argument.Name).Type, value)
			if problem == nil {
				continue
			}
			if !runs(op, field, variables) {
				break // Clients send a stand-in, such as "", for the ID of a field that they skip.
			}
			place := gqlerror.Location{Line: field.Position.Line, Column: field.Position.Column}
			return &gqlerror.Error{Err: problem.At(argument.Name), Locations: []gqlerror.Location{place}}
		}
	}
	return nil
}

func checkScalars(schema *ast.Schema, want *ast.Type, value any) *domain.Error {
	if value == nil {
		return nil
	}
	if want.Elem != nil {
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		for i, item := range list {
			if problem := checkScalars(schema, want.Elem, item); problem != nil {
				return problem.At(strconv.Itoa(i))
			}
		}
		return nil
	}
	if check := scalarChecks[want.NamedType]; check != nil {
		err := check(value)
		if problem, coded := errors.AsType[*domain.Error](err); coded || err == nil {
			return problem
		}
		return badRequest("request.wrongType")
	}
	if object, isObject := value.(map[string]any); isObject {
		for _, field := range schema.Types[want.NamedType].Fields {
			if problem := checkScalars(schema, field.Type, object[field.Name]); problem != nil {
				return problem.At(field.Name)
			}
		}
	}
	return nil
}

// runs reports whether @skip and @include leave a field in the operation.
func runs(op *operation, field *ast.Field, variables map[string]any) bool {
	return slices.Contains(fieldsIn(op.SelectionSet, func(directives ast.DirectiveList) bool {
		skip, include := directives.ForName("skip"), directives.ForName("include")
		return skip != nil && skip.ArgumentMap(variables)["if"] == true ||
			include != nil && include.ArgumentMap(variables)["if"] == false
	}), field)
}
