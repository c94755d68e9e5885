package model

import "doorbuster/internal/domain"

// UserError is a refusal, in the caller's language.
type UserError struct {
	Code    domain.Code
	Message string
	Field   []string
	// OrderID names the order in the way, or is 0.
	OrderID int64
	// Limit is set with LIMIT_REACHED.
	Limit *domain.Allowance
	// RetryAfterMs is set with BUSY.
	RetryAfterMs *int
}
