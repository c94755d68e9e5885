package graph

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/internal/domain"
)

// audience is a set of kinds of caller.
type audience uint8

const (
	toAnonymous audience = 1 << iota
	toBuyer
	toOwner
	toManager
	toShop
	toCashier
	toViewer
	toAnyone = 1<<iota - 1
)

// audienceNamed reads a value of the schema's Audience or Role.
func audienceNamed(name string) audience {
	switch name {
	case "ANYONE":
		return toAnyone
	case "BUYER":
		return toBuyer
	case "OWNER":
		return toOwner
	case "MANAGER":
		return toManager
	case "SHOP":
		return toShop
	case "CASHIER":
		return toCashier
	case "VIEWER":
		return toViewer
	}
	return 0
}

// ruleFor says who may use a field: by its own rule, or else its type's. With neither, nobody may.
func ruleFor(parent *ast.Definition, field *ast.FieldDefinition) audience {
	if strings.HasPrefix(field.Name, "__") || strings.HasPrefix(parent.Name, "__") {
		return toAnyone // Introspection.
	}
	rule := field.Directives.ForName("access")
	if rule == nil {
		rule = parent.Directives.ForName("access")
	}
	if rule == nil {
		return 0
	}
	var allowed audience
	for _, name := range rule.Arguments.ForName("to").Value.Children {
		allowed |= audienceNamed(name.Value.Raw)
	}
	if allowed&(toManager|toShop|toCashier|toViewer) != 0 {
		allowed |= toOwner
	}
	return allowed
}

// access says who may run an operation. It depends on the document alone, so it is cached with it; for the same
// reason a field counts even if @skip or @include leaves it out.
type access struct {
	// limits holds each field that shuts out someone whom the fields before it let in.
	limits []fieldRule
}

type fieldRule struct {
	field   string
	allowed audience
}

// accessOf reads the rules of every field that a validated operation selects.
func accessOf(_ *ast.Schema, operation *ast.OperationDefinition) access {
	var a access
	admitted := audience(toAnyone)
	seen := map[*ast.FragmentDefinition]bool{}
	var walk func(ast.SelectionSet)
	walk = func(selections ast.SelectionSet) {
		for _, selection := range selections {
			switch s := selection.(type) {
			case *ast.Field:
				if allowed := ruleFor(s.ObjectDefinition, s.Definition); admitted&^allowed != 0 {
					admitted &= allowed
					a.limits = append(a.limits, fieldRule{s.ObjectDefinition.Name + "." + s.Name, allowed})
				}
				walk(s.SelectionSet)
			case *ast.InlineFragment:
				walk(s.SelectionSet)
			case *ast.FragmentSpread:
				if !seen[s.Definition] {
					seen[s.Definition] = true
					walk(s.Definition.SelectionSet)
				}
			}
		}
	}
	walk(operation.SelectionSet)
	return a
}

// check fails with Unauthenticated or Forbidden unless the caller may use every field.
func (a access) check(who domain.Caller) error {
	caller := toAnonymous
	if who.IsBuyer() {
		caller = toBuyer
	} else if who.IsStaff() {
		caller = audienceNamed(string(who.Role))
	}
	for _, rule := range a.limits {
		if rule.allowed&caller == 0 {
			return rule.refuse(who)
		}
	}
	return nil
}

func (r fieldRule) refuse(who domain.Caller) error {
	switch {
	case r.allowed == 0:
		return domain.NewError(domain.Forbidden, "request.noAccessRule", "Field", r.field)
	case who.Kind == domain.Anonymous:
		return domain.NewError(domain.Unauthenticated, "request.needsCredentials", "Field", r.field)
	case r.allowed == toBuyer:
		return domain.NewError(domain.Forbidden, "request.forBuyersOnly", "Field", r.field)
	case who.IsBuyer():
		return domain.NewError(domain.Forbidden, "request.notForBuyers", "Field", r.field)
	}
	return domain.NewError(domain.Forbidden, "request.notForRole", "Role", strings.ToLower(string(who.Role)), "Field", r.field)
}
