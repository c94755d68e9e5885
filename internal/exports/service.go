// Package exports serves lists as CSV and xlsx downloads. Each kind of list is a report.
package exports

import (
	"log/slog"
	"net/http"

	"golang.org/x/sync/semaphore"

	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/settlement"
	"doorbuster/internal/store/database"
)

// How much one server does at once. These bound its memory, its temporary files and the connections held.
const (
	maxBuilds = 2
	// maxExports also counts those that wait for their turn or are being sent.
	maxExports = 8
)

// Config is what a Service needs.
type Config struct {
	DB         *database.DB
	Auth       *auth.Service
	Settlement *settlement.Service
	Clock      domain.Clock
	Log        *slog.Logger
	// CheckAccess fails unless the schema's @access rule lets the caller use a field, such as "Query.orders".
	CheckAccess func(who domain.Caller, field string) error
	// BaseURL gives the scheme and host at which a request's sender reaches the server.
	BaseURL func(*http.Request) string
}

// Service is the handler of the routes under /export/.
type Service struct {
	Config
	exports, builds *semaphore.Weighted
}

// New makes a Service.
func New(cfg Config) *Service {
	return &Service{cfg, semaphore.NewWeighted(maxExports), semaphore.NewWeighted(maxBuilds)}
}
