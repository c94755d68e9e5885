// Package domain holds the vocabulary that every other package shares: money, codes, states, callers and coded
// errors. It does no I/O.
package domain

import (
	"errors"
	"slices"
	"strings"

	"doorbuster/internal/domain/messages"
)

// Code says, for programs, why a request failed.
type Code string

// Refusals, which a mutation returns as data.
const (
	NotFound        Code = "NOT_FOUND"
	NotStarted      Code = "NOT_STARTED"
	Ended           Code = "ENDED"
	Paused          Code = "PAUSED"
	NotInvited      Code = "NOT_INVITED"
	LimitReached    Code = "LIMIT_REACHED"
	DrawOnly        Code = "DRAW_ONLY"
	SoldOut         Code = "SOLD_OUT"
	InProgress      Code = "IN_PROGRESS"
	Busy            Code = "BUSY"
	InvalidInput    Code = "INVALID_INPUT"
	InvalidState    Code = "INVALID_STATE"
	StaleVersion    Code = "STALE_VERSION"
	AlreadyExists   Code = "ALREADY_EXISTS"
	AmountMismatch  Code = "AMOUNT_MISMATCH"
	AlreadyPaid     Code = "ALREADY_PAID"
	PaymentTooLate  Code = "PAYMENT_TOO_LATE"
	AlreadyRedeemed Code = "ALREADY_REDEEMED"
	NotYetValid     Code = "NOT_YET_VALID"
	NoLongerValid   Code = "NO_LONGER_VALID"
	WrongMerchant   Code = "WRONG_MERCHANT"

	Blocked           Code = "BLOCKED"
	BillRequired      Code = "BILL_REQUIRED"
	BelowMinimumSpend Code = "BELOW_MINIMUM_SPEND"
	OutsideHours      Code = "OUTSIDE_HOURS"
	ChallengeRequired Code = "CHALLENGE_REQUIRED"
	WrongCode         Code = "WRONG_CODE"
)

// Failures of the request as a whole, which are top-level errors.
const (
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	TooComplex      Code = "TOO_COMPLEX"
	RateLimited     Code = "RATE_LIMITED"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL"
)

// IsRefusal tells the first group of codes from the second.
func (c Code) IsRefusal() bool {
	switch c {
	case Unauthenticated, Forbidden, TooComplex, RateLimited, Unavailable, Internal:
		return false
	}
	return true
}

// Error is a failure that the caller may be told about. Any other error is logged and shown as Internal.
type Error struct {
	Code Code
	Text messages.Text
	// Field is the path to the input at fault.
	Field []string
	// OrderID names the order in the way, or is 0.
	OrderID int64
	// Limit is the limit in the way, or nil.
	Limit *Allowance
	// Cause is for the log only.
	Cause error
}

// NewError makes an Error. The message and its placeholders are given as for messages.New.
func NewError(code Code, messageID string, namesAndValues ...any) *Error {
	return &Error{Code: code, Text: messages.New(messageID, namesAndValues...)}
}

// Invalid makes an InvalidInput error for one field.
func Invalid(field, messageID string, namesAndValues ...any) *Error {
	return NewError(InvalidInput, messageID, namesAndValues...).At(field)
}

// Outage wraps a failure of the database or Redis.
func Outage(cause error) *Error {
	err := NewError(Unavailable, "common.outage")
	err.Cause = cause
	return err
}

// At returns a copy whose field lies under path.
func (e *Error) At(path ...string) *Error {
	moved := *e
	moved.Field = slices.Concat(path, e.Field)
	return &moved
}

func (e *Error) Error() string {
	text := e.Text.String()
	if len(e.Field) > 0 {
		text = strings.Join(e.Field, ".") + ": " + text
	}
	if e.Cause != nil {
		text += " (" + e.Cause.Error() + ")"
	}
	return text
}

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf gives the code of the first Error in err: Internal if it has none, and "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return Internal
}

// Problems gathers refusals, so that a form can show them all at once.
type Problems []*Error

// Add keeps a problem, with its field under path. It ignores nil.
func (p *Problems) Add(problem *Error, path ...string) {
	if problem != nil {
		*p = append(*p, problem.At(path...))
	}
}

// Err is nil when there are no problems.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	return p
}

func (p Problems) Error() string { return errors.Join(p.Unwrap()...).Error() }

func (p Problems) Unwrap() []error {
	errs := make([]error, len(p))
	for i, problem := range p {
		errs[i] = problem
	}
	return errs
}
