package visitor

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"doorbuster/web"
)

// Operation gives the text of one of the sale page's own operations, with the fragments that it uses.
func Operation(name string) string { return operations()[name] }

// Body is the JSON request for one of the sale page's operations.
func Body(name string, variables map[string]string) []byte {
	encoded, _ := json.Marshal(variables) // Strings cannot fail.
	return slices.Concat([]byte(`{"query":`), quotedOperations()[name], []byte(`,"variables":`), encoded, []byte(`}`))
}

var operations = sync.OnceValue(func() map[string]string {
	page, err := parser.ParseQuery(&ast.Source{Input: web.SaleOperations})
	if err != nil {
		panic(err) // The text is part of the binary.
	}
	texts := map[string]string{}
	for _, operation := range page.Operations {
		document := &ast.QueryDocument{Operations: ast.OperationList{operation}}
		addFragments(document, page.Fragments, operation.SelectionSet)
		var text strings.Builder
		formatter.NewFormatter(&text, formatter.WithIndent("  ")).FormatQueryDocument(document)
		texts[operation.Name] = text.String()
	}
	return texts
})

// quotedOperations spares a crowd's generator from escaping the same long text for each request.
var quotedOperations = sync.OnceValue(func() map[string][]byte {
	quoted := map[string][]byte{}
	for name, text := range operations() {
		quoted[name], _ = json.Marshal(text) // A string cannot fail.
	}
	return quoted
})

func addFragments(to *ast.QueryDocument, all ast.FragmentDefinitionList, selections ast.SelectionSet) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			addFragments(to, all, s.SelectionSet)
		case *ast.InlineFragment:
			addFragments(to, all, s.SelectionSet)
		case *ast.FragmentSpread:
			if to.Fragments.ForName(s.Name) == nil {
				fragment := all.ForName(s.Name)
				to.Fragments = append(to.Fragments, fragment)
				addFragments(to, all, fragment.SelectionSet)
			}
		}
	}
}
