package buyers

import (
	"context"
	"slices"
	"strings"
	"unicode"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent/order"
	"doorbuster/internal/domain"
	"doorbuster/internal/invitations"
	"doorbuster/internal/store/database"
)

// maxFound is how many buyers a search gives.
const maxFound = 25

// buyerIDColumn has the same name in every table that is searched.
const buyerIDColumn = order.FieldBuyerID

// ResolveID gives the buyer that staff mean by what they typed or pasted. Stray characters are dropped or refused, as on
// a list of invitations, unless a buyer is stored with them.
func (s *Service) ResolveID(ctx context.Context, typed string) (string, error) {
	exact, problem := domain.BuyerID(typed)
	if problem != nil {
		return "", problem
	}
	cleaned, problem := invitations.ParseID(typed)
	if cleaned == exact {
		return exact, nil
	}
	if stored, err := s.startingWith(ctx, exact); err != nil {
		return "", err
	} else if slices.Contains(stored, exact) {
		return exact, nil
	}
	if problem != nil {
		problem.Field = []string{"buyerId"}
		return "", problem
	}
	return cleaned, nil
}

// Find gives, in order, the first IDs that start with some text, of the buyers of whom anything is stored.
func (s *Service) Find(ctx context.Context, search string) ([]string, error) {
	if problem := domain.CheckText("search", search, 0, domain.MaxBuyerIDBytes); problem != nil {
		return nil, problem
	}
	typed := strings.TrimSpace(domain.StripInvisible(search))
	if typed == "" {
		return nil, nil
	}
	// An address is stored in lower case, and any other ID as it came.
	return s.startingWith(ctx, slices.Compact([]string{typed, strings.ToLower(typed)})...)
}

func (s *Service) startingWith(ctx context.Context, prefixes ...string) ([]string, error) {
	var found []string
	for _, prefix := range prefixes {
		firstMatches := func(query *entsql.Selector) {
			column := query.C(buyerIDColumn)
			query.Select(column).Distinct().OrderBy(column).Limit(maxFound).
				Where(entsql.And(entsql.GTE(column, prefix), entsql.LT(column, prefix+string(unicode.MaxRune))))
		}
		for _, read := range []func(context.Context) ([]string, error){
			s.db.Order.Query().Modify(firstMatches).Strings,
			s.db.Entry.Query().Modify(firstMatches).Strings,
			s.db.Invite.Query().Where(invitations.OnAnyList()).Modify(firstMatches).Strings,
			s.db.BuyerRecord.Query().Modify(firstMatches).Strings,
		} {
			ids, err := read(ctx)
			if err != nil {
				return nil, database.Explain(err)
			}
			found = append(found, ids...)
		}
	}
	slices.Sort(found)
	found = slices.Compact(found)
	return found[:min(len(found), maxFound)], nil
}
