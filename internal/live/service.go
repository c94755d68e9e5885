// Package live follows vouchers and campaigns for those who watch them.
package live

import (
	"context"
	"log/slog"
	"time"

	"doorbuster/internal/database"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
)

// Config is what a Service needs.
type Config struct {
	DB     *database.DB
	Orders *orders.Service
	Clock  domain.Clock
	Log    *slog.Logger
}

// Service counts this server's sales, and shares what it reads among all watchers.
type Service struct{ Config }

// New makes a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// Run does the background work until ctx ends.
func (s *Service) Run(ctx context.Context) error { return nil }

// CountOrders notes committed orders.
func (s *Service) CountOrders(campaignID int64, at time.Time, n int) {}

// CountRefusal notes a refused purchase.
func (s *Service) CountRefusal(campaignID int64, code domain.Code) {}
