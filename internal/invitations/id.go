package invitations

import (
	"regexp"
	"strings"

	"doorbuster/internal/domain"
)

// decoratedAddress is how mail programs copy an address, and how people annotate one. No buyer signs in under that.
var decoratedAddress = regexp.MustCompile(`<[^<>\s]+@[^<>\s]+>$|^(?i:mailto):|[\s\pZ].*@.*\.\pL|@.*\.\pL+(?:.*[@\s\pZ]|[,;.，；。]$|.*['")）]$)`)

// mayBeDecorated spares a million plain addresses that slow pattern.
func mayBeDecorated(id string) bool {
	odd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`<:,;'")`, r) }
	signs := strings.Count(id, "@")
	return signs > 1 || signs == 1 && (strings.HasSuffix(id, ".") || strings.ContainsFunc(id, odd))
}

// fullWidthAddress was typed with a Chinese keyboard's punctuation.
var fullWidthAddress = regexp.MustCompile(`\w＠[\w-]+[.。．]\w|\w@[\w.-]+[。．]\w`)

// ParseID is domain.TypedBuyerID that also refuses an e-mail address under which nobody could sign in.
func ParseID(text string) (string, *domain.Error) {
	id, problem := domain.TypedBuyerID(strings.ReplaceAll(text, "\u00a0", " ")) // As copied from a web page.
	if problem == nil && mayBeDecorated(id) && decoratedAddress.MatchString(id) {
		return "", domain.NewError(domain.InvalidInput, "invitations.notPlainAddress", "Text", strings.TrimSpace(text))
	}
	if problem == nil && strings.ContainsAny(id, "＠。．") && fullWidthAddress.MatchString(id) {
		return "", domain.NewError(domain.InvalidInput, "invitations.fullWidthAddress", "Text", strings.TrimSpace(text))
	}
	return id, problem
}
