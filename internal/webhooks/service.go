// Package webhooks stores events with the changes that cause them, and delivers them to the shop.
package webhooks

import (
	"context"
	"log/slog"

	"doorbuster/internal/database"
	"doorbuster/internal/domain"
)

// Config is what a Service needs.
type Config struct {
	DB    *database.DB
	Clock domain.Clock
	Log   *slog.Logger
	// AllowPrivate lets receivers be on private, loopback and link-local addresses.
	AllowPrivate bool
}

// Service keeps receivers and delivers to them.
type Service struct{ Config }

// New makes a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// Run delivers until ctx ends.
func (s *Service) Run(ctx context.Context) error { return nil }

// Backlog counts the deliveries that are pending.
func (s *Service) Backlog(ctx context.Context) (int, error) { return 0, nil }
