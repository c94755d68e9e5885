package catalog

import (
	"context"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/predicate"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// CampaignFilter narrows a list of campaigns. A nil or empty field lets all through.
type CampaignFilter struct {
	Status []domain.CampaignStatus
	// Search is looked for in the name, whatever its case, width and accents.
	Search     *string
	ExternalID *string
}

// VoucherFilter narrows a list of vouchers. A nil field, or an empty Status, lets all through.
type VoucherFilter struct {
	IDs        []int64
	CampaignID *int64
	Status     []domain.VoucherStatus
}

// Campaigns gives a page of campaigns, newest first.
func (s *Service) Campaigns(
	ctx context.Context, who domain.Caller, filter CampaignFilter, page domain.PageRequest,
) (domain.Page[*ent.Campaign], error) {
	query, err := s.campaigns(who, filter)
	if err != nil {
		return domain.Page[*ent.Campaign]{}, err
	}
	if page.After != 0 {
		query.Where(campaign.IDLT(page.After))
	}
	rows, err := query.Order(ent.Desc(campaign.FieldID)).Limit(page.First + 1).All(ctx)
	return domain.PageOf(rows, page), database.Explain(err)
}

// CountCampaigns is nil past domain.MaxCountRows.
func (s *Service) CountCampaigns(ctx context.Context, who domain.Caller, filter CampaignFilter) (*int, error) {
	query, err := s.campaigns(who, filter)
	if err != nil {
		return nil, err
	}
	return database.Count(ctx, query)
}

func (s *Service) campaigns(who domain.Caller, filter CampaignFilter) (*ent.CampaignQuery, error) {
	query := s.DB.Campaign.Query()
	if !who.SeesDrafts() {
		query.Where(campaign.PhaseNEQ(domain.PhaseDraft))
	}
	if problem := domain.CheckEnum("status", filter.Status...); problem != nil {
		return nil, problem
	}
	if len(filter.Status) > 0 {
		now := s.Clock.Now()
		query.Where(campaign.Or(conditionsFor(filter.Status, func(is domain.CampaignStatus) predicate.Campaign {
			return campaignIs(now, is)
		})...))
	}
	if filter.Search != nil {
		if problem := domain.CheckText("search", *filter.Search, 0, domain.MaxNameChars); problem != nil {
			return nil, problem
		}
		query.Where(campaign.SearchNameContains(domain.SearchKey(strings.TrimSpace(*filter.Search))))
	}
	if filter.ExternalID != nil {
		if !who.IsStaff() {
			return nil, domain.NewError(domain.Forbidden, "catalog.externalIDForStaff").At("externalId")
		}
		if problem := domain.CheckText("externalId", *filter.ExternalID, 0, domain.MaxReferenceChars); problem != nil {
			return nil, problem
		}
		query.Where(campaign.ExternalID(*filter.ExternalID))
	}
	return query, nil
}

// RefreshSearchNames corrects the names that were stored for searching under other rules, or other Unicode tables.
func (s *Service) RefreshSearchNames(ctx context.Context) error {
	all, err := s.DB.Campaign.Query().Select(campaign.FieldName, campaign.FieldSearchName).All(ctx)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(c *ent.Campaign) bool { return c.SearchName == domain.SearchKey(c.Name) })
	for _, c := range all {
		err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
			unrenamed := tx.Campaign.Update().Where(campaign.ID(c.ID), campaign.Name(c.Name))
			return unrenamed.SetSearchName(domain.SearchKey(c.Name)).Exec(ctx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Vouchers gives a page of vouchers, newest first.
func (s *Service) Vouchers(
	ctx context.Context, who domain.Caller, filter VoucherFilter, page domain.PageRequest,
) (domain.Page[*ent.Voucher], error) {
	query, err := s.vouchers(who, filter)
	if err != nil {
		return domain.Page[*ent.Voucher]{}, err
	}
	if page.After != 0 {
		query.Where(voucher.IDLT(page.After))
	}
	rows, err := query.Order(ent.Desc(voucher.FieldID)).Limit(page.First + 1).All(ctx)
	return domain.PageOf(rows, page), database.Explain(err)
}

// CountVouchers is nil past domain.MaxCountRows.
func (s *Service) CountVouchers(ctx context.Context, who domain.Caller, filter VoucherFilter) (*int, error) {
	query, err := s.vouchers(who, filter)
	if err != nil {
		return nil, err
	}
	return database.Count(ctx, query)
}

func (s *Service) vouchers(who domain.Caller, filter VoucherFilter) (*ent.VoucherQuery, error) {
	query := s.DB.Voucher.Query()
	if !who.SeesDrafts() {
		query.Where(voucher.PhaseNEQ(domain.PhaseDraft))
	}
	if n := len(filter.IDs); n > domain.MaxPageRows {
		return nil, domain.Invalid("ids", "catalog.tooManyVoucherIDs", "Max", domain.MaxPageRows, "Count", n)
	} else if filter.IDs != nil {
		query.Where(database.In(voucher.FieldID, filter.IDs))
	}
	if filter.CampaignID != nil {
		query.Where(voucher.CampaignID(*filter.CampaignID))
	}
	if problem := domain.CheckEnum("status", filter.Status...); problem != nil {
		return nil, problem
	}
	if len(filter.Status) > 0 {
		now := s.Clock.Now()
		query.Where(voucher.Or(conditionsFor(filter.Status, func(is domain.VoucherStatus) predicate.Voucher {
			return voucherIs(now, is)
		})...))
	}
	return query, nil
}

// conditionsFor gives a condition for each distinct status, so that repeating one cannot lengthen the statement.
func conditionsFor[S ~string, P any](statuses []S, condition func(S) P) (conditions []P) {
	for _, status := range slices.Compact(slices.Sorted(slices.Values(statuses))) {
		conditions = append(conditions, condition(status))
	}
	return conditions
}
