package purchaseplan

import (
	"context"
	"reflect"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/graph/generated"
	"doorbuster/graph/model"
)

// argumentReaders has gqlgen's own readers for the types that a plan can pass to the resolver.
var argumentReaders = map[string]func(value any) (any, error){
	"ID!":     func(value any) (any, error) { return model.UnmarshalID(value) },
	"String!": func(value any) (any, error) { return graphql.UnmarshalString(value) },
	"Int!":    func(value any) (any, error) { return graphql.UnmarshalInt(value) },
}

// planResolver calls the resolver with the schema's arguments in the schema's order, as the generated code does. So a
// new argument needs nothing here, unless its type is new.
func planResolver(p *planner, field *ast.Field) func(context.Context, map[string]any) (any, error) {
	resolver, receiver := reflect.ValueOf(generated.MutationResolver.PurchaseVoucher), reflect.ValueOf(new(p.resolvers.Mutation())).Elem()
	var arguments []func(variables map[string]any) (any, error)
	for _, definition := range field.Definition.Arguments {
		read, given := argumentReaders[definition.Type.String()], field.Arguments.ForName(definition.Name)
		p.unfit = p.unfit || read == nil
		arguments = append(arguments, func(variables map[string]any) (any, error) {
			value, err := valueOf(given, definition).Value(variables)
			if value == nil && err == nil { // A variable was left out. None of these types takes a null.
				value, err = definition.DefaultValue.Value(nil)
			}
			if err != nil {
				return nil, err
			}
			return read(value)
		})
	}
	return func(ctx context.Context, variables map[string]any) (any, error) {
		const usualInputs = 8
		inputs := append(make([]reflect.Value, 0, usualInputs), receiver, reflect.ValueOf(&ctx).Elem())
		for _, argument := range arguments {
			value, err := argument(variables)
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, reflect.ValueOf(value))
		}
		results := resolver.Call(inputs)
		err, _ := results[1].Interface().(error)
		return results[0].Interface(), err
	}
}

func valueOf(given *ast.Argument, definition *ast.ArgumentDefinition) *ast.Value {
	if given == nil {
		return definition.DefaultValue
	}
	return given.Value
}
