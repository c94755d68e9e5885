package graph

import (
	"context"

	"doorbuster/ent"
	"doorbuster/graph/model"
)

func orderPayload(ctx context.Context, order *ent.Order, err error) (*model.OrderPayload, error) {
	userErrors, err := refusals(ctx, err)
	return &model.OrderPayload{Order: order, UserErrors: userErrors}, err
}

func merchantPayload(ctx context.Context, merchant *ent.Merchant, err error) (*model.MerchantPayload, error) {
	userErrors, err := refusals(ctx, err)
	return &model.MerchantPayload{Merchant: merchant, UserErrors: userErrors}, err
}

func groupPayload(ctx context.Context, group *ent.MerchantGroup, err error) (*model.MerchantGroupPayload, error) {
	userErrors, err := refusals(ctx, err)
	return &model.MerchantGroupPayload{MerchantGroup: group, UserErrors: userErrors}, err
}

// seesRedemption reports whether the caller may know where an order was redeemed, by whom and on what bill. One
// merchant's staff learn only that a code has been used.
func seesRedemption(ctx context.Context, order *ent.Order) bool {
	return callerOf(ctx).Serves(order.RedeemedMerchantID)
}
