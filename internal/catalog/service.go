// Package catalog keeps campaigns, vouchers and merchants. It sets a voucher's first stock, and never changes it.
package catalog

import (
	"context"
	"errors"

	"doorbuster/ent"
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
)

// Config is what a Service needs.
type Config struct {
	DB    *database.DB
	Clock domain.Clock
	// OnChange is told of vouchers that a committed change made, edited or deleted.
	OnChange func(voucherIDs ...int64)
}

// Service edits and lists the catalogue.
type Service struct{ Config }

// New makes a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// CreateCampaign makes a draft with its vouchers.
func (s *Service) CreateCampaign(ctx context.Context, who domain.Caller, input domain.CampaignInput) (*ent.Campaign, error) {
	return nil, errors.New("not written yet")
}

// Publish makes a draft public.
func (s *Service) Publish(ctx context.Context, who domain.Caller, id int64) (*ent.Campaign, error) {
	return nil, errors.New("not written yet")
}
