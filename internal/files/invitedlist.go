package files

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"doorbuster/ent"
	"doorbuster/ent/invite"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// InvitedFilter picks a campaign's invited buyers whose IDs start with Search.
type InvitedFilter struct {
	CampaignID int64
	Search     string
}

// prefixes are the starts to look for, in order. An address is stored in lower case, however it is typed.
func (f InvitedFilter) prefixes() []string {
	typed := strings.TrimSpace(f.Search)
	both := []string{typed, strings.ToLower(typed)}
	slices.Sort(both)
	return slices.Compact(both)
}

// query finds the IDs with a prefix that lie after another ID, as one range of the index.
func (f InvitedFilter) query(client *ent.Client, prefix, after string) *ent.InviteQuery {
	query := client.Invite.Query().Where(invitedTo(f.CampaignID))
	if prefix != "" {
		query.Where(invite.BuyerIDLT(prefix + string(unicode.MaxRune)))
	}
	if after >= prefix {
		return query.Where(invite.BuyerIDGT(after))
	}
	return query.Where(invite.BuyerIDGTE(prefix))
}

// Invited gives the first rows whose buyer IDs lie after one, which may be "".
func (s *Service) Invited(ctx context.Context, f InvitedFilter, first int, after string) (domain.Page[*ent.Invite], error) {
	var page domain.Page[*ent.Invite]
	if problem := domain.CheckText("search", f.Search, 0, domain.MaxBuyerIDBytes); problem != nil {
		return page, problem
	}
	if _, err := findCampaign(ctx, s.DB.Client, f.CampaignID); err != nil {
		return page, err
	}
	var rows []*ent.Invite
	for _, prefix := range f.prefixes() {
		found, err := f.query(s.DB.Client, prefix, after).Order(invite.ByBuyerID()).Limit(first + 1).All(ctx)
		if err != nil {
			return page, database.Explain(err)
		}
		rows = append(rows, found...)
	}
	return domain.PageOf(rows, domain.PageRequest{First: first}), nil
}

// CountInvited is nil past domain.MaxCountRows.
func (s *Service) CountInvited(ctx context.Context, f InvitedFilter) (*int, error) {
	total := 0
	for _, prefix := range f.prefixes() {
		n, err := database.Count(ctx, f.query(s.DB.Client, prefix, ""))
		if n == nil {
			return nil, err
		}
		total += *n
	}
	return &total, nil
}
