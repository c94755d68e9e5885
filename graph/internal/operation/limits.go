package operation

import (
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"doorbuster/internal/domain"
)

// What one operation may ask for. All but maxAnswerItems are checked before anything runs.
const (
	// maxTokens has room for a campaign with 500 vouchers written out in the query.
	maxTokens       = 50_000
	maxNameBytes    = 200
	maxBracketDepth = 64
	// maxDepth has room for the standard introspection query, which goes 15 deep.
	maxDepth = 16
	// maxSelections and maxAliases count a fragment each time that it is used.
	maxSelections = 1000
	maxAliases    = 30
	maxCost       = 100_000
	// maxAnswerItems counts the items of all lists in one answer.
	maxAnswerItems = 25_000
	// MaxErrors is how many errors an answer shows.
	MaxErrors = 20
)

// usualListItems stands in the cost for the length of a list that has no pages.
const usualListItems = 10

// typeOfLongLists is the one type whose lists anyone can ask for, have no pages, and often have hundreds of items.
const typeOfLongLists = "MerchantGroup"

var (
	errTooDeep    = domain.NewError(domain.TooComplex, "request.tooDeep", "Max", maxDepth)
	errTooWide    = domain.NewError(domain.TooComplex, "request.tooManyFields", "Max", maxSelections)
	errAliases    = domain.NewError(domain.TooComplex, "request.tooManyAliases", "Max", maxAliases)
	errManyTokens = domain.NewError(domain.TooComplex, "request.tooManyTokens", "Max", maxTokens)
	errLongName   = domain.NewError(domain.TooComplex, "request.nameTooLong", "Max", maxNameBytes)
	errTooCostly  = domain.NewError(domain.TooComplex, "request.tooCostly", "Max", maxCost)
	errManyItems  = domain.NewError(domain.TooComplex, "request.tooManyItems", "Max", maxAnswerItems)
)

// checkTokens bounds the work of parsing, and of suggesting corrections for names.
func checkTokens(source *ast.Source) error {
	tokens, depth := lexer.New(source), 0
	for range maxTokens + 1 {
		token, err := tokens.ReadToken()
		if err != nil {
			return malformed(err)
		}
		switch token.Kind {
		case lexer.EOF:
			return nil
		case lexer.Name:
			if len(token.Value) > maxNameBytes {
				return errLongName
			}
		case lexer.Int, lexer.Float:
			// Validation does not look inside a DateTime or an Upload, and gqlparser later panics on such a number.
			if !fitsIn64Bits(token) {
				return badRequest("request.numberTooLarge", "Number", shorten(token.Value))
			}
		case lexer.BraceL, lexer.BracketL:
			if depth++; depth > maxBracketDepth {
				return errTooDeep
			}
		case lexer.BraceR, lexer.BracketR:
			depth--
		}
	}
	return errManyTokens
}

func fitsIn64Bits(number lexer.Token) bool {
	var err error
	if number.Kind == lexer.Int {
		_, err = strconv.ParseInt(number.Value, 10, 64)
	} else {
		_, err = strconv.ParseFloat(number.Value, 64)
	}
	return err == nil
}

// shape measures a document that has yet to be validated.
type shape struct {
	fragments           ast.FragmentDefinitionList
	selections, aliases int
	// open has each fragment that has been reached, as true while it is being walked.
	open map[*ast.FragmentDefinition]bool
}

func checkShape(document *ast.QueryDocument) error {
	s := shape{fragments: document.Fragments, open: map[*ast.FragmentDefinition]bool{}}
	for _, operation := range document.Operations {
		if err := s.walk(operation.SelectionSet, 1); err != nil {
			return err
		}
	}
	for _, fragment := range document.Fragments {
		if _, reached := s.open[fragment]; !reached {
			return badRequest("request.unusedFragment", "Name", fragment.Name)
		}
	}
	return nil
}

func (s *shape) walk(selections ast.SelectionSet, depth int) (err error) {
	for _, selection := range selections {
		if depth > maxDepth {
			return errTooDeep
		}
		if s.selections++; s.selections > maxSelections {
			return errTooWide
		}
		switch selection := selection.(type) {
		case *ast.Field:
			if selection.Alias != selection.Name {
				if s.aliases++; s.aliases > maxAliases {
					return errAliases
				}
			}
			err = s.walk(selection.SelectionSet, depth+1)
		case *ast.InlineFragment:
			err = s.walk(selection.SelectionSet, depth)
		case *ast.FragmentSpread:
			// Validation reports a fragment that is missing or holds itself.
			if fragment := s.fragments.ForName(selection.Name); fragment != nil && !s.open[fragment] {
				s.open[fragment] = true
				err = s.walk(fragment.SelectionSet, depth)
				s.open[fragment] = false
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkCost(op *operation, variables map[string]any) error {
	var lists [maxDepth]*ast.FieldDefinition
	if cost(op.SelectionSet, variables, 0, lists[:0]) > maxCost {
		return errTooCostly
	}
	return nil
}

// cost estimates the fields in an answer. Page is the parent's page size, if it has one. A list that lies inside
// itself counts as a full page, since going round in circles is the way to make a small query large.
func cost(selections ast.SelectionSet, variables map[string]any, page int64, lists []*ast.FieldDefinition) (total int64) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			items, inside := int64(1), lists
			if definition := selection.Definition; definition.Type.Elem != nil {
				items, inside = usualListItems, append(lists, definition)
				if page > 0 {
					items = page
				} else if slices.Contains(lists, definition) || selection.ObjectDefinition.Name == typeOfLongLists {
					items = domain.MaxPageRows
				}
			}
			total += 1 + items*cost(selection.SelectionSet, variables, pageSize(selection, variables), inside)
		case *ast.InlineFragment:
			total += cost(selection.SelectionSet, variables, page, lists)
		case *ast.FragmentSpread:
			total += cost(selection.Definition.SelectionSet, variables, page, lists)
		}
	}
	return min(total, maxCost+1)
}

func setsPageSize(field *ast.Field) bool { return field.Arguments.ForName("first") != nil }

// pageSize is 0 for a field without pages. A size out of range is left for the resolver, which names the argument.
func pageSize(field *ast.Field, variables map[string]any) int64 {
	definition := field.Definition.Arguments.ForName("first")
	if definition == nil {
		return 0
	}
	size, _ := definition.DefaultValue.Value(nil)
	if argument := field.Arguments.ForName("first"); argument != nil {
		if given, _ := argument.Value.Value(variables); given != nil {
			size = given
		}
	}
	n, _ := size.(int64)
	return min(max(n, 1), domain.MaxPageRows)
}
