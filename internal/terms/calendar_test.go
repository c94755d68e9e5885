package terms

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
)

func instant(t *testing.T, text string) time.Time {
	at, err := time.Parse(time.RFC3339, text)
	require.NoError(t, err)
	return at.UTC()
}

func TestDaysEndAtMidnightInTheZone(t *testing.T) {
	for _, c := range []struct {
		why, zone, confirmed string
		days                 int
		want                 string
	}{
		{"the last second counts as a day", "Asia/Shanghai", "2027-03-01T23:59:59+08:00", 1, "2027-03-02T00:00:00+08:00"},
		{"the date is the zone's", "Asia/Shanghai", "2027-03-01T16:00:00Z", 7, "2027-03-09T00:00:00+08:00"},
		{"summer time begins", "Europe/Berlin", "2027-03-27T12:00:00+01:00", 2, "2027-03-29T00:00:00+02:00"},
		{"midnight is skipped", "America/Havana", "2024-03-09T12:00:00-05:00", 1, "2024-03-10T01:00:00-04:00"},
		{"midnight comes twice", "America/Havana", "2024-11-02T12:00:00-04:00", 1, "2024-11-03T00:00:00-04:00"},
		{"the last hour comes twice", "America/Santiago", "2024-04-06T12:00:00-03:00", 1, "2024-04-07T00:00:00-04:00"},
		{"a leap year ends", "Europe/Berlin", "2040-12-31T12:00:00+01:00", 1, "2041-01-01T00:00:00+01:00"},
	} {
		got := Terms{ValidDays: &c.days, TimeZone: c.zone}.ValidUntil(instant(t, c.confirmed), nil)
		assert.Equal(t, instant(t, c.want), *got, c.why)
	}
}

func TestTheVouchersOwnLimitCapsTheDays(t *testing.T) {
	week, now := Terms{ValidDays: new(7), TimeZone: "UTC"}, instant(t, "2027-03-01T10:00:00Z")
	soon, late := now.Add(time.Hour), now.AddDate(1, 0, 0)
	assert.Equal(t, soon, *week.ValidUntil(now, &soon))
	assert.Equal(t, instant(t, "2027-03-08T00:00:00Z"), *week.ValidUntil(now, &late))
	assert.Nil(t, Terms{}.ValidUntil(now, nil))
}

func TestHoursFollowTheZonesClocks(t *testing.T) {
	terms := Terms{TimeZone: "Europe/Berlin", Hours: []*domain.Hours{
		{Days: []domain.Weekday{"MONDAY"}, From: "11:00", Until: "14:00"},
		{Days: []domain.Weekday{"WEDNESDAY"}, From: "00:00", Until: "00:00"},
		{Days: []domain.Weekday{"SATURDAY"}, From: "22:00", Until: "04:00"},
	}}
	for at, want := range map[string]bool{
		"2027-03-01T10:59:59+01:00": false, // Monday
		"2027-03-01T11:00:00+01:00": true,
		"2027-03-01T13:59:59+01:00": true,
		"2027-03-01T14:00:00+01:00": false,
		"2027-03-02T12:00:00+01:00": false,
		"2027-03-03T00:00:00+01:00": true, // Wednesday
		"2027-03-03T23:59:59+01:00": true,
		"2027-03-04T00:00:00+01:00": false,
		"2027-03-06T01:00:00+01:00": false, // Saturday
		"2027-03-06T22:00:00+01:00": true,
		"2027-03-07T03:59:59+01:00": true,
		"2027-03-07T22:30:00+01:00": false,
		"2027-03-28T03:59:00+02:00": true, // The short night
		"2027-03-28T04:00:00+02:00": false,
		"2027-10-31T03:59:00+01:00": true, // The long night
		"2027-10-31T04:00:00+01:00": false,
	} {
		assert.Equal(t, want, terms.WithinHours(instant(t, at)), at)
	}
}
