// Package invitations keeps the lists of buyers who may take part in invited-only campaigns.
package invitations

import (
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// Service reads and changes the lists. Package imports adds to them from files.
type Service struct {
	db    *database.DB
	clock domain.Clock
}

// New makes a Service.
func New(db *database.DB, clock domain.Clock) *Service { return &Service{db, clock} }
