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
		return Invalid(field, "This is not valid UTF-8.", "不是有效的 UTF-8 文本。")
	case strings.ContainsRune(text, 0):
		return Invalid(field, "This contains a NUL character. Remove it.", "包含 NUL 字符，请删除。")
	case n == 0 && least > 0:
		return Invalid(field, "This must not be empty.", "不能为空。")
	case n < least:
		return Invalid(field, "Use at least %d characters.", "至少需要 %d 个字符。", least)
	case n > most:
		return Invalid(field, "Use at most %d characters, not %d.", "最多 %d 个字符，当前为 %d 个。", most, n)
	}
	return nil
}

// CheckRange refuses a number outside least to most.
func CheckRange(field string, n, least, most int) *Error {
	if n < least || n > most {
		return Invalid(field, "Use a number from %d to %d.", "请输入 %d 到 %d 之间的数。", least, most)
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
		return "", Invalid("buyerId", "A buyer ID must have 1 to %d bytes.", "买家 ID 的长度须为 1 到 %d 字节。", MaxBuyerIDBytes)
	}
	return id, nil
}

// IsEmail reports whether text looks like name@host.domain.
func IsEmail(text string) bool {
	name, host, _ := strings.Cut(text, "@")
	return name != "" && strings.Contains(strings.Trim(host, "."), ".") &&
		!strings.Contains(host, "@") && !strings.ContainsFunc(text, unicode.IsSpace)
}
