package domain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on what callers send.
const (
	MaxBuyerIDBytes   = 255
	MaxKeyChars       = 128
	MaxNameChars      = 200
	MaxReferenceChars = 255
	MaxTextChars      = 5000
	MaxURLChars       = 2000
	MaxStockUnits     = 1_000_000_000
	MaxPerBuyerUnits  = 1000
	MaxHoldSeconds    = 7 * 24 * 60 * 60
)

// CheckText refuses what a database cannot store as text, and a length outside least to most characters.
func CheckText(field, text string, least, most int) *Error {
	switch n := utf8.RuneCountInString(text); {
	case !utf8.ValidString(text):
		return Invalid(field, "common.notUTF8")
	case strings.ContainsRune(text, 0):
		return Invalid(field, "common.containsNUL")
	case n == 0 && least > 0:
		return Invalid(field, "common.empty")
	case n < least:
		return Invalid(field, "common.tooShort", "Min", least)
	case n > most:
		return Invalid(field, "common.tooLong", "Max", most, "Count", n)
	}
	return nil
}

// CheckRange refuses a number outside least to most.
func CheckRange(field string, n, least, most int) *Error {
	if n < least || n > most {
		return Invalid(field, "common.outOfRange", "Min", least, "Max", most)
	}
	return nil
}

// BuyerID gives the one spelling of a buyer's ID, so that nobody passes a limit with a space or a capital.
// Its error names the field buyerId.
func BuyerID(raw string) (string, *Error) {
	if problem := CheckText("buyerId", raw, 0, len(raw)); problem != nil {
		return "", problem
	}
	id := strings.TrimSpace(raw)
	if IsEmail(id) {
		id = strings.ToLower(id)
	}
	if id == "" || len(id) > MaxBuyerIDBytes {
		return "", Invalid("buyerId", "common.buyerIDLength", "Max", MaxBuyerIDBytes)
	}
	return id, nil
}

// TypedBuyerID is BuyerID for what staff type, paste or import, where an invisible character is an accident.
func TypedBuyerID(raw string) (string, *Error) {
	if !utf8.ValidString(raw) {
		return BuyerID(raw) // Stripping would hide the fault.
	}
	return BuyerID(StripInvisible(raw))
}

// IsEmail reports whether text looks like name@host.domain.
func IsEmail(text string) bool {
	name, host, _ := strings.Cut(text, "@")
	return name != "" && strings.Contains(strings.Trim(host, "."), ".") &&
		!strings.Contains(host, "@") && !strings.ContainsFunc(text, unicode.IsSpace)
}
