package domain

import (
	"strconv"
	"strings"
	"time"
)

// ParseID reads an ID. The caller adds the field to its error.
func ParseID(text string) (int64, *Error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || !isDigits(text) {
		return 0, Errorf(InvalidInput, "An ID is a string of up to 19 digits.", "ID 是最多 19 位数字组成的字符串。")
	}
	return id, nil
}

// ParseTime reads an instant. The caller adds the field to its error.
func ParseTime(text string) (time.Time, *Error) {
	const firstYear, lastYear = 1970, 9000
	t, err := time.Parse(time.RFC3339Nano, strings.ToUpper(text)) // The RFC allows "t" and "z".
	if err != nil {
		return t, Errorf(InvalidInput,
			"Write the time in RFC 3339 with an offset, such as 2027-01-31T12:00:00+08:00.",
			"请使用带时区偏移的 RFC 3339 格式，例如 2027-01-31T12:00:00+08:00。")
	}
	if t = Instant(t); t.Year() < firstYear || t.Year() > lastYear {
		return t, Errorf(InvalidInput, "Use a year from %d to %d.", "年份须在 %d 到 %d 之间。", firstYear, lastYear)
	}
	return t, nil
}
