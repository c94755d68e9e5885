package domain

import (
	"strings"
	"time"
)

// LimitScope is what a limit on one buyer's live orders covers.
type LimitScope string

// The scopes, narrowest first.
const (
	VoucherLimit  LimitScope = "VOUCHER"
	CampaignLimit LimitScope = "CAMPAIGN"
	DailyLimit    LimitScope = "SERIES_DAY"
	SeriesLimit   LimitScope = "SERIES"
)

// Allowance is where one buyer stands with one limit.
type Allowance struct {
	Scope     LimitScope
	Limit     int
	Remaining int
	// ResetsAt is when a daily limit starts again, and nil for any other.
	ResetsAt *time.Time
}

// Mailbox guesses where an address's mail arrives: it drops a plus tag, and at Gmail the dots. Any other buyer ID is
// given back as it is. The guess can join two people, so it may share a limit, but never an account or its orders.
func Mailbox(buyerID string) string {
	name, host, _ := strings.Cut(buyerID, "@")
	gmail := host == "gmail.com" || host == "googlemail.com"
	tag := strings.IndexByte(name, '+')
	if !gmail && tag <= 0 || !IsEmail(buyerID) {
		return buyerID
	}
	if tag > 0 {
		name = name[:tag]
	}
	if gmail {
		name, host = strings.ReplaceAll(name, ".", ""), "gmail.com"
	}
	return name + "@" + host
}

// StoredMailbox is the value of a mailbox column: nil unless the mailbox differs from the buyer's ID.
func StoredMailbox(buyerID string) *string {
	if mailbox := Mailbox(buyerID); mailbox != buyerID {
		return new(mailbox)
	}
	return nil
}
