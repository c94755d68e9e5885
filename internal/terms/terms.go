// Package terms holds a voucher's terms of use: for how many days, at which hours and on what bill it can be redeemed,
// and whether it can be returned. It does no I/O.
//
// They are stored as one text, which each order copies from its voucher. Without any terms the text is NULL.
package terms

import (
	"encoding/json"
	"fmt"

	"doorbuster/internal/domain"
)

// Terms are the terms of use. The zero value has none.
type Terms struct {
	ValidDays *int            `json:"validDays,omitempty"`
	Hours     []*domain.Hours `json:"hours,omitempty"`
	// TimeZone is the campaign's. It is set only if ValidDays or Hours need it.
	TimeZone         string        `json:"timeZone,omitempty"`
	MinimumSpend     *domain.Money `json:"minimumSpend,omitempty"`
	ReturnWhenLapsed bool          `json:"returnWhenLapsed,omitempty"`
	BuyerMayReturn   bool          `json:"buyerMayReturn,omitempty"`
}

// Read decodes a voucher's or an order's terms. Only Stored writes them, so it panics at any other text.
func Read(stored *string) Terms {
	if stored == nil {
		return Terms{}
	}
	var t Terms
	if err := json.Unmarshal([]byte(*stored), &t); err != nil {
		panic(fmt.Errorf("terms: the stored terms of use are damaged: %w", err))
	}
	return t
}

// Stored encodes the terms for a campaign in a time zone.
func (t Terms) Stored(timeZone string) *string {
	t.TimeZone = ""
	if t.ValidDays != nil || len(t.Hours) > 0 {
		t.TimeZone = timeZone
	}
	text, _ := json.Marshal(t) // None of its types can fail.
	if string(text) == "{}" {
		return nil
	}
	return new(string(text))
}
