package graph

import (
	"context"
	"time"

	"doorbuster/graph/model"
)

func tokenPayload(ctx context.Context, token string, expires time.Time, err error) (*model.BuyerTokenPayload, error) {
	if err != nil {
		userErrors, err := refusals(ctx, err)
		return &model.BuyerTokenPayload{UserErrors: userErrors}, err
	}
	return &model.BuyerTokenPayload{Token: &token, ExpiresAt: &expires}, nil
}
