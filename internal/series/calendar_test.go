package series

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

func TestOpeningsKeepTheirLocalTime(t *testing.T) {
	var daily []domain.Weekday
	for _, name := range domain.Weekday("").Values() {
		daily = append(daily, domain.Weekday(name))
	}
	for name, c := range map[string]struct {
		zone, clock, after string
		want               []string
	}{
		"into summer time":     {"Europe/Berlin", "10:00", "2027-03-27T00:00", []string{"03-27T09:00", "03-28T08:00"}},
		"a skipped time":       {"America/New_York", "02:30", "2027-03-13T12:00", []string{"03-14T07:30", "03-15T06:30"}},
		"a repeated time east": {"Europe/Berlin", "02:30", "2027-10-30T12:00", []string{"10-31T00:30", "11-01T01:30"}},
		"a repeated time west": {"America/New_York", "01:30", "2027-11-06T12:00", []string{"11-07T05:30", "11-08T06:30"}},
		"a skipped midnight":   {"America/Santiago", "00:00", "2024-09-07T12:00", []string{"09-08T04:00", "09-09T03:00"}},
		"a skipped day":        {"Pacific/Apia", "10:00", "2011-12-30T00:00", []string{"12-30T20:00", "12-31T20:00"}},
		"not the instant":      {"Asia/Shanghai", "00:30", "2027-01-01T16:30", []string{"01-02T16:30", "01-03T16:30"}},
	} {
		zone, err := time.LoadLocation(c.zone)
		require.NoError(t, err)
		after, err := time.Parse("2006-01-02T15:04", c.after)
		require.NoError(t, err)
		var got []string
		for at := range (calendar{&ent.Schedule{Days: daily, TimeOfDay: c.clock}, zone}).after(after) {
			if got = append(got, at.Format("01-02T15:04")); len(got) == len(c.want) {
				break
			}
		}
		assert.Equal(t, c.want, got, name)
	}
}
