package operation

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"doorbuster/internal/domain"
)

// neverNull finds the variables that stand where a null may not. A default lets a nullable one
// stand there, and gqlgen would read its null as 0 or false.
func neverNull(schema *ast.Schema, document *ast.QueryDocument) map[*ast.VariableDefinition]bool {
	found := map[*ast.VariableDefinition]bool{}
	var events validator.Events
	events.OnValue(func(walker *validator.Walker, value *ast.Value) {
		if walker.CurrentOperation != nil && value.Kind == ast.Variable && value.ExpectedType != nil && value.ExpectedType.NonNull {
			found[value.VariableDefinition] = true
		}
	})
	validator.Walk(schema, document, &events)
	return found
}

// coerceVariables checks variables against their types, and changes given in place. gqlparser's own check lets
// through enums in the wrong case, numbers as strings and integers past 32 bits, and no service expects those.
func coerceVariables(schema *ast.Schema, op *operation, given map[string]any) (map[string]any, error) {
	if given == nil {
		given = map[string]any{}
	}
	for _, definition := range op.VariableDefinitions {
		name := definition.Variable
		value, sent := given[name]
		var problem *domain.Error
		switch {
		case !sent && definition.DefaultValue != nil:
			var err error
			if given[name], err = definition.DefaultValue.Value(nil); err != nil {
				return nil, malformed(err)
			}
		case sent && value == nil && !definition.Type.NonNull && op.neverNull[definition]:
			problem = badRequest("variable.null")
		case sent || definition.Type.NonNull:
			given[name], problem = coerce(schema, definition.Type, value)
		}
		if problem != nil {
			problem = problem.At(name)
			path := strings.Join(problem.Field, ".")
			problem.Text = problem.Text.With("Variable", path)
			return nil, problem
		}
	}
	return given, nil
}

// coerce gives a value as gqlgen takes it. The caller adds the variable's name to the message.
func coerce(schema *ast.Schema, want *ast.Type, value any) (any, *domain.Error) {
	switch {
	case value == nil && want.NonNull:
		return nil, badRequest("variable.required")
	case value == nil:
		return nil, nil
	case want.Elem != nil:
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		for i, item := range list {
			var problem *domain.Error
			if list[i], problem = coerce(schema, want.Elem, item); problem != nil {
				return nil, problem.At(strconv.Itoa(i))
			}
		}
		return list, nil
	}
	switch definition := schema.Types[want.NamedType]; definition.Kind {
	case ast.InputObject:
		return coerceObject(schema, definition, value)
	case ast.Enum:
		if name, _ := value.(string); definition.EnumValues.ForName(name) != nil {
			return value, nil
		}
		names := make([]string, len(definition.EnumValues))
		for i, option := range definition.EnumValues {
			names[i] = option.Name
		}
		return nil, badRequest("variable.notOneOf", "Choices", strings.Join(names, ", "))
	}
	return coerceScalar(want.NamedType, value)
}

func coerceObject(schema *ast.Schema, definition *ast.Definition, value any) (any, *domain.Error) {
	object, ok := value.(map[string]any)
	if !ok {
		return nil, badRequest("variable.notObject", "Type", definition.Name)
	}
	for name := range object {
		// Clients send back objects that they have read, __typename and all.
		if name != "__typename" && definition.Fields.ForName(name) == nil {
			return nil, badRequest("variable.unknownField", "Type", definition.Name).At(shorten(name))
		}
	}
	for _, field := range definition.Fields {
		if item, sent := object[field.Name]; sent || field.Type.NonNull && field.DefaultValue == nil {
			var problem *domain.Error
			if object[field.Name], problem = coerce(schema, field.Type, item); problem != nil {
				return nil, problem.At(field.Name)
			}
		}
	}
	return object, nil
}

func coerceScalar(name string, value any) (any, *domain.Error) {
	switch name {
	case "String":
		if _, ok := value.(string); !ok {
			return nil, badRequest("variable.notString")
		}
	case "Boolean":
		if _, ok := value.(bool); !ok {
			return nil, badRequest("variable.notBoolean")
		}
	case "Int":
		number, _ := value.(json.Number)
		n, err := number.Float64()
		if err != nil || n != math.Trunc(n) || n < math.MinInt32 || n > math.MaxInt32 {
			return nil, badRequest("variable.notInt")
		}
		return int64(n), nil
	case "Upload":
		if _, ok := value.(graphql.Upload); !ok {
			return nil, badRequest("variable.notFile")
		}
	}
	return value, nil // checkArguments looks into the other scalars.
}
