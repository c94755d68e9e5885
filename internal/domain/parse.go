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
		return 0, NewError(InvalidInput, "common.badID")
	}
	return id, nil
}

// ParseTime reads an instant. The caller adds the field to its error.
func ParseTime(text string) (time.Time, *Error) {
	const firstYear, lastYear = 1970, 9000
	t, err := time.Parse(time.RFC3339Nano, strings.ToUpper(text)) // The RFC allows "t" and "z".
	if err != nil {
		return t, NewError(InvalidInput, "common.badTime")
	}
	if t = Instant(t); t.Year() < firstYear || t.Year() > lastYear {
		return t, NewError(InvalidInput, "common.yearOutOfRange", "Min", firstYear, "Max", lastYear)
	}
	return t, nil
}
