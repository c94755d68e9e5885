package mail

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"doorbuster/internal/domain"
)

// maxAddressBytes is SMTP's limit.
const maxAddressBytes = 254

// plainAddress leaves out the other spellings that reach the same mailbox, each of which would be one more buyer:
// quotes, comments, routing with % or !, a last dot, and letters outside ASCII.
var plainAddress = regexp.MustCompile(
	`^[a-z0-9_'&#$*+/=?^{}~-]+(\.[a-z0-9_'&#$*+/=?^{}~-]+)*@([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]*[a-z0-9]$`)

// Address gives the one spelling of a typed address. Its error names field.
func Address(field, typed string) (string, *domain.Error) {
	if len(typed) <= 4*maxAddressBytes {
		// A Chinese keyboard types a full-width @ and full stop.
		address := strings.ReplaceAll(norm.NFKC.String(domain.StripInvisible(typed)), "。", ".")
		if address = strings.ToLower(strings.TrimSpace(address)); isAddress(address) {
			return address, nil
		}
	}
	return "", domain.Invalid(field, "mail.badAddress")
}

func isAddress(text string) bool {
	return len(text) <= maxAddressBytes && strings.Contains(text, "@") && plainAddress.MatchString(text)
}
