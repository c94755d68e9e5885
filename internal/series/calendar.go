package series

import (
	"iter"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

const (
	clockLayout = "15:04"
	day         = 24 * time.Hour
)

// calendar says when a schedule's waves open. It does no I/O.
type calendar struct {
	*ent.Schedule
	zone *time.Location
}

// after gives the openings that are later than an instant, in order. Without a last date there is no end to them.
func (c calendar) after(instant time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		latest := instant
		if c.NotBefore != nil && c.NotBefore.After(latest) {
			latest = c.NotBefore.Add(-time.Microsecond)
		}
		// The day before counts, since a change of the clocks can push its opening past midnight.
		for date := dateOf(latest, c.zone).Add(-day); len(c.Days) > 0; date = date.Add(day) {
			at, opens := c.on(date)
			if c.NotAfter != nil && at.After(*c.NotAfter) {
				return
			}
			if opens && at.After(latest) {
				if latest = at; !yield(at) {
					return
				}
			}
		}
	}
}

// on gives the instant of the schedule's time on a date, and whether a wave opens then.
func (c calendar) on(date time.Time) (at time.Time, opens bool) {
	clock, _ := time.Parse(clockLayout, c.TimeOfDay) // It was checked when it was stored.
	at = whenClocksShow(date.Add(time.Duration(clock.Hour())*time.Hour+time.Duration(clock.Minute())*time.Minute), c.zone)
	return at, slices.Contains(c.Days, domain.WeekdayOf(date.Weekday())) &&
		(c.NotBefore == nil || !at.Before(*c.NotBefore)) && (c.NotAfter == nil || !at.After(*c.NotAfter))
}

// has reports whether a wave opens at exactly this instant.
func (c calendar) has(instant time.Time) bool {
	for at := range c.after(instant.Add(-time.Microsecond)) {
		return at.Equal(instant)
	}
	return false
}

// dateOf gives the date that a zone has at an instant, as that date's midnight in UTC.
func dateOf(instant time.Time, zone *time.Location) time.Time {
	year, month, date := instant.In(zone).Date()
	return time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
}

// whenClocksShow finds the instant at which a zone's clocks show a reading, which is given as a time in UTC. A reading
// that comes twice means the first, and one that the clocks skip moves on with them. time.Date promises neither.
func whenClocksShow(reading time.Time, zone *time.Location) time.Time {
	offsetAt := func(instant time.Time) time.Duration {
		_, seconds := instant.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offsetAt(reading.Add(-day)), offsetAt(reading.Add(day))
	if offsetAt(reading.Add(-before)) != before && offsetAt(reading.Add(-after)) == after {
		return reading.Add(-after)
	}
	return reading.Add(-before)
}

// opensAfter reports whether any wave opens later than an instant.
func (c calendar) opensAfter(instant time.Time) bool {
	for range c.after(instant) {
		return true
	}
	return false
}
