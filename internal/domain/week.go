package domain

import (
	"strings"
	"time"
)

// Weekday is a day of the week, as the API names it.
type Weekday string

// WeekdayOf names one of Go's weekdays.
func WeekdayOf(day time.Weekday) Weekday { return Weekday(strings.ToUpper(day.String())) }

// Values lists the days, from Monday.
func (Weekday) Values() []string {
	return []string{"MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"}
}

// Hours is a span of the clock, as HH:MM, on some days of the week. An Until that is not after From is on the next day.
type Hours struct {
	Days  []Weekday `json:"days"`
	From  string    `json:"from"`
	Until string    `json:"until"`
}
