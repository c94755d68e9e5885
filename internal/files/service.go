// Package files imports codes and invited buyers, and exports orders, rankings and personal links.
package files

import (
	"context"
	"log/slog"
	"net/http"

	"doorbuster/internal/auth"
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
	"doorbuster/internal/sales"
)

// Config is what a Service needs.
type Config struct {
	DB     *database.DB
	Auth   *auth.Service
	Orders *orders.Service
	Sales  *sales.Service
	Clock  domain.Clock
	Log    *slog.Logger
	// BaseURL gives the scheme and host at which a request's sender reaches the server.
	BaseURL func(*http.Request) string
}

// Service imports and exports.
type Service struct{ Config }

// New makes a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// Run sweeps away abandoned imports until ctx ends.
func (s *Service) Run(ctx context.Context) error { return nil }

// Exports serves the routes under /export/.
func (s *Service) Exports() http.Handler { return http.NotFoundHandler() }
