package domain

import "time"

// Clock tells the time. Services are given one, so that tests can set it.
type Clock func() time.Time

// Now reads the clock as the databases store it.
func (c Clock) Now() time.Time { return Instant(c()) }

// Instant gives a time as both databases give it back: in UTC, to the microsecond.
func Instant(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// StatusAt works out where a campaign stands. Its window includes startsAt and excludes endsAt.
func StatusAt(now time.Time, phase Phase, startsAt, endsAt time.Time) CampaignStatus {
	switch {
	case phase == PhaseDraft:
		return CampaignDraft
	case phase == PhaseEnded || !now.Before(endsAt):
		return CampaignEnded
	case phase == PhasePaused:
		return CampaignPaused
	case now.Before(startsAt):
		return CampaignScheduled
	}
	return CampaignLive
}
