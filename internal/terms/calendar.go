package terms

import (
	"fmt"
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // Zones must not depend on what the host has installed.

	"doorbuster/internal/domain"
)

// clockLayout is HH:MM. Times in it sort as text.
const clockLayout = "15:04"

// zones keeps each *time.Location by name, since loading one reads a file and confirming an order may need it.
var zones sync.Map

func (t Terms) zone() *time.Location {
	if zone, found := zones.Load(t.TimeZone); found {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(t.TimeZone)
	if err != nil {
		panic(fmt.Errorf("terms: the stored time zone is damaged: %w", err))
	}
	zones.Store(t.TimeZone, zone)
	return zone
}

// ValidUntil is when an order that is confirmed at an instant lapses. The voucher's own limit, or nil, caps it.
func (t Terms) ValidUntil(confirmed time.Time, limit *time.Time) *time.Time {
	if t.ValidDays == nil {
		return limit
	}
	zone := t.zone()
	end := startOfDay(dateOf(confirmed.In(zone)).AddDate(0, 0, *t.ValidDays), zone)
	if limit != nil && limit.Before(end) {
		return limit
	}
	return &end
}

// dateOf gives the date on t's clocks, as midnight in UTC, where every day has 24 hours.
func dateOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// startOfDay gives a date's first instant. Some zones change their clocks at midnight, which then comes twice or never.
func startOfDay(date time.Time, zone *time.Location) time.Time {
	// Walk through the zone's offsets, from a time at which the date has begun nowhere.
	for at := date.Add(-24 * time.Hour).In(zone); ; {
		_, offset := at.Zone()
		midnight := date.Add(-time.Duration(offset) * time.Second)
		if midnight.Before(at) {
			return at.UTC()
		}
		_, nextChange := at.ZoneBounds()
		if !nextChange.After(at) || midnight.Before(nextChange) {
			return midnight
		}
		at = nextChange
	}
}

// WithinHours reports whether the zone's clocks show one of the hours of use. Without any, all hours are.
func (t Terms) WithinHours(now time.Time) bool {
	if len(t.Hours) == 0 {
		return true
	}
	local := now.In(t.zone())
	clock := local.Format(clockLayout)
	today, yesterday := domain.WeekdayOf(local.Weekday()), domain.WeekdayOf((local.Weekday()+6)%7)
	return slices.ContainsFunc(t.Hours, func(span *domain.Hours) bool {
		begun := slices.Contains(span.Days, today) && clock >= span.From
		if span.Until > span.From {
			return begun && clock < span.Until
		}
		return begun || slices.Contains(span.Days, yesterday) && clock < span.Until
	})
}
