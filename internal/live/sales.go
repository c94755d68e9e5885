package live

import (
	"context"
	"fmt"
	"hash/fnv"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// WatchSale gives a campaign as it is, and again when it or any of its vouchers has changed. In all else it is like
// WatchVoucher.
func (s *Service) WatchSale(
	ctx context.Context, who domain.Caller, id int64, audience Audience,
) (<-chan *Reading[*ent.Campaign], error) {
	start, err := s.sales.current(id)
	if err != nil {
		return nil, err
	}
	if start == nil || start.Value.Phase == domain.PhaseDraft && !who.SeesDrafts() {
		return nil, domain.NoCampaign("campaignId")
	}
	return s.sales.watch(ctx, id, audience, start), nil
}

func (s *Service) readSales(ctx context.Context, ids []int64) (map[int64]*Reading[*ent.Campaign], error) {
	sequence := s.reads.Add(1)
	campaigns, err := s.DB.Campaign.Query().Where(database.In(campaign.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, err
	}
	vouchers, err := s.DB.Voucher.Query().Where(database.In(voucher.FieldCampaignID, ids)).Order(voucher.ByID()).All(ctx)
	if err != nil {
		return nil, err
	}
	vouchersOf := map[int64][]*ent.Voucher{}
	for _, v := range vouchers {
		vouchersOf[v.CampaignID] = append(vouchersOf[v.CampaignID], v)
	}
	now := s.Clock.Now()
	found := make(map[int64]*Reading[*ent.Campaign], len(campaigns))
	for _, c := range campaigns {
		statuses, digest := []byte(c.StatusAt(now)), fnv.New64a()
		_, _ = fmt.Fprintln(digest, c.Version)
		for _, v := range vouchersOf[c.ID] {
			statuses = append(statuses, v.StatusAt(now)...)
			_, _ = fmt.Fprintln(digest, v.ID, v.Revision)
		}
		found[c.ID] = &Reading[*ent.Campaign]{
			Value: c, sequence: sequence, status: string(statuses), digest: int64(digest.Sum64()),
		}
	}
	return found, nil
}
