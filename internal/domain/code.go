package domain

import (
	"crypto/rand"
	"strings"
	"unicode"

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

// CodeKey is what codes are matched by: it ignores case, width, spaces, dashes and invisible marks.
func CodeKey(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Dash, unicode.Cf) {
			return -1
		}
		return unicode.ToUpper(r)
	}, norm.NFKC.String(code))
}

// MisreadKey gives the generated code that someone who typed O, I or L meant. Generated codes have none of the three.
func MisreadKey(key string) string {
	if len(key) != codeChars {
		return key
	}
	return strings.NewReplacer("O", "0", "I", "1", "L", "1").Replace(key)
}
