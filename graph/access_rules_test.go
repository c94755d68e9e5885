package graph

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/graph/generated"
	"doorbuster/internal/domain"
)

func fieldsWithoutRule(schema *ast.Schema) (names []string) {
	for _, parent := range schema.Types {
		if parent.IsCompositeType() {
			for _, field := range parent.Fields {
				if ruleFor(parent, field) == 0 {
					names = append(names, parent.Name+"."+field.Name)
				}
			}
		}
	}
	return names
}

func TestEveryFieldHasAnAccessRule(t *testing.T) {
	schema := generated.NewExecutableSchema(generated.Config{}).Schema()
	assert.Empty(t, fieldsWithoutRule(schema), "give each of these fields, or its type, an @access rule")

	for _, root := range []*ast.Definition{schema.Query, schema.Mutation, schema.Subscription} {
		assert.Nil(t, root.Directives.ForName("access"), "a rule on %s would cover fields that nobody has thought about", root.Name)
	}
	for _, value := range schema.Types["Audience"].EnumValues {
		assert.NotZero(t, audienceNamed(value.Name), value.Name)
	}
	for _, definition := range schema.Types {
		if definition.IsAbstractType() && !strings.HasPrefix(definition.Name, "__") {
			t.Errorf("%s is abstract, and accessOf does not read the rules of the types behind it", definition.Name)
		}
	}
}

func TestAFieldWithoutARuleIsRefusedToEveryone(t *testing.T) {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: `
		directive @access(to: [Audience!]!) on OBJECT | FIELD_DEFINITION
		enum Audience { ANYONE }
		type Query { thing: Thing @access(to: [ANYONE]) }
		type Thing { known: Int @access(to: [ANYONE]), forgotten: Int }`})
	assert.Equal(t, []string{"Thing.forgotten"}, fieldsWithoutRule(schema))

	check := func(query string) error {
		return accessOf(schema, gqlparser.MustLoadQueryWithRules(schema, query, nil).Operations[0]).check(domain.System())
	}
	assert.NoError(t, check(`{ thing { known } }`))
	assert.Equal(t, domain.Forbidden, domain.CodeOf(check(`{ thing { known forgotten } }`)))
}
