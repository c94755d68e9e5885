package database

import (
	"context"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// FindCampaign reads the campaign that an argument called campaignId names.
func FindCampaign(ctx context.Context, client *ent.Client, id int64) (*ent.Campaign, error) {
	c, err := client.Campaign.Get(ctx, id)
	if ent.IsNotFound(err) {
		return nil, domain.NoCampaign("campaignId")
	}
	return c, Explain(err)
}

// FindVoucher reads the voucher that an argument called voucherId names.
func FindVoucher(ctx context.Context, client *ent.Client, id int64) (*ent.Voucher, error) {
	v, err := client.Voucher.Get(ctx, id)
	if ent.IsNotFound(err) {
		return nil, domain.NoVoucher("voucherId")
	}
	return v, Explain(err)
}
