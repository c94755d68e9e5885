// Package orders finds and lists orders. It changes none.
package orders

import "doorbuster/internal/database"

// Service reads orders.
type Service struct{ db *database.DB }

// New makes a Service.
func New(db *database.DB) *Service { return &Service{db} }
