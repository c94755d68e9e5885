package invitations

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"doorbuster/ent"
	"doorbuster/ent/invite"
	"doorbuster/ent/predicate"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// A Filter picks a campaign's invited buyers whose IDs start with Search.
type Filter struct {
	CampaignID int64
	Search     string
}

// Ranges matches the filter's buyers whose IDs lie after one, which may be "". Each predicate is one range of the
// index, and they are in order. There may be several, because an ID is stored without invisible characters, and an
// address in lower case, however they are typed.
func (f Filter) Ranges(after string) []predicate.Invite {
	typed := strings.TrimSpace(f.Search)
	visible := strings.TrimSpace(domain.StripInvisible(typed))
	prefixes := []string{typed, strings.ToLower(typed), visible, strings.ToLower(visible)}
	slices.Sort(prefixes)
	var ranges []predicate.Invite
	var last string
	for i, prefix := range prefixes {
		if i > 0 && strings.HasPrefix(prefix, last) {
			continue // The last range covers it.
		}
		last = prefix
		start := invite.BuyerIDGTE(prefix)
		if after >= prefix {
			start = invite.BuyerIDGT(after)
		}
		where := []predicate.Invite{invitedTo(f.CampaignID), start}
		if prefix != "" {
			where = append(where, invite.BuyerIDLT(prefix+string(unicode.MaxRune)))
		}
		ranges = append(ranges, invite.And(where...))
	}
	return ranges
}

func invitedTo(campaignID int64) predicate.Invite {
	return invite.And(invite.CampaignID(campaignID), database.Literal(isActive(invite.Table)))
}

// List gives the first rows whose buyer IDs lie after one, which may be "".
func (s *Service) List(ctx context.Context, f Filter, first int, after string) (domain.Page[*ent.Invite], error) {
	var page domain.Page[*ent.Invite]
	if problem := domain.CheckText("search", f.Search, 0, domain.MaxBuyerIDBytes); problem != nil {
		return page, problem
	}
	if _, err := database.FindCampaign(ctx, s.db.Client, f.CampaignID); err != nil {
		return page, err
	}
	var rows []*ent.Invite
	for _, where := range f.Ranges(after) {
		found, err := s.db.Invite.Query().Where(where).Order(invite.ByBuyerID()).Limit(first + 1).All(ctx)
		if err != nil {
			return page, database.Explain(err)
		}
		rows = append(rows, found...)
	}
	return domain.PageOf(rows, domain.PageRequest{First: first}), nil
}

// Count is nil past domain.MaxCountRows.
func (s *Service) Count(ctx context.Context, f Filter) (*int, error) {
	total := 0
	for _, where := range f.Ranges("") {
		n, err := database.Count(ctx, s.db.Invite.Query().Where(where))
		if n == nil {
			return nil, err
		}
		total += *n
	}
	return &total, nil
}
