package domain

import (
	"crypto/rand"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxCodeChars bounds an imported or typed code.
const MaxCodeChars = 128

const (
	crockford = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeChars = 12
)

// NewCode makes the key of a generated code: 60 random bits.
func NewCode() string {
	var code [codeChars]byte
	_, _ = rand.Read(code[:]) // It cannot fail.
	for i, b := range code {
		code[i] = crockford[b%32]
	}
	return string(code[:])
}

// FormatCode shows a generated code's key as XXXX-XXXX-XXXX.
func FormatCode(key string) string {
	if len(key) != codeChars {
		return key
	}
	return key[:4] + "-" + key[4:8] + "-" + key[8:]
}

// DisplayCode gives a code as people see it: an imported one as it was written, and a generated one, which has no
// importedText, in groups of four.
func DisplayCode(key, importedText string) string {
	if importedText != "" {
		return importedText
	}
	return FormatCode(key)
}

// CodeKey is what codes are matched by: it ignores case, width, spaces, dashes and invisible marks.
func CodeKey(code string) string {
	key := UnfoldedCodeKey(code)
	if utf8.RuneCountInString(key) == len(key) {
		return key // ASCII has nothing more to fold.
	}
	return norm.NFC.String(strings.ToUpper(foldCase.String(norm.NFD.String(StripInvisible(key)))))
}

// UnfoldedCodeKey changes case one letter at a time, so ß stays ß. Some stored codes have such a key, as when a shop
// has both straße5 and STRASSE5, so a look-up tries it before CodeKey.
func UnfoldedCodeKey(code string) string {
	return strings.ToUpper(without(norm.NFKC.String(code), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Dash, unicode.Cf)
	}))
}

// MisreadKey gives the generated code that someone who typed O, I or L meant. Generated codes have none of the three.
func MisreadKey(key string) string {
	if len(key) != codeChars {
		return key
	}
	return strings.NewReplacer("O", "0", "I", "1", "L", "1").Replace(key)
}
