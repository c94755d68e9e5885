package terms

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

func TestAnOrderIsJudgedByItsValidityThenItsHoursThenTheBill(t *testing.T) {
	noon := instant(t, "2027-03-01T12:00:00Z")
	from, until := noon.Add(-24*time.Hour), noon.Add(24*time.Hour)
	o := &ent.Order{Status: domain.Confirmed, ValidFrom: &from, ValidUntil: &until, LapsesAt: &until, Terms: Terms{
		Hours:        []*domain.Hours{{Days: []domain.Weekday{"MONDAY"}, From: "11:00", Until: "14:00"}},
		MinimumSpend: &domain.Money{Amount: "100.00", Currency: "CNY"},
	}.Stored("UTC")}
	yuan := func(amount string) *domain.Money { return &domain.Money{Amount: amount, Currency: "CNY"} }

	assert.Nil(t, Judge(o, noon, yuan("100")))
	assert.Equal(t, domain.NotYetValid, Judge(o, from.Add(-time.Microsecond), nil).Code)
	assert.Equal(t, domain.NoLongerValid, Judge(o, until, nil).Code)
	assert.Equal(t, domain.OutsideHours, Judge(o, noon.Add(2*time.Hour), nil).Code)
	assert.Equal(t, domain.BillRequired, Judge(o, noon, nil).Code)
	short := Judge(o, noon, yuan("99.99"))
	assert.Equal(t, domain.BelowMinimumSpend, short.Code)
	assert.Contains(t, short.Error(), "0.01 CNY short")
	assert.Equal(t, []string{"bill", "amount"}, Judge(o, noon, yuan("1e3")).Field)
	assert.Equal(t, []string{"bill", "currency"}, Judge(o, noon, &domain.Money{Amount: "500", Currency: "USD"}).Field)
}

func TestAnAnnouncedLapseBindsAServerWhoseClockIsBehind(t *testing.T) {
	until := instant(t, "2027-03-01T00:00:00Z")
	o, behind := &ent.Order{Status: domain.Confirmed, ValidUntil: &until, LapsesAt: &until}, until.Add(-time.Second)
	assert.Nil(t, Judge(o, behind, nil))
	o.LapsesAt = nil
	assert.Equal(t, domain.NoLongerValid, Judge(o, behind, nil).Code)
}
