// Package limits keeps the limits that several vouchers share: a campaign's, a series' and a series' daily one.
//
// A voucher's own limit rests on its locked row, but two servers can each hold a different voucher. So each live order
// takes a numbered slot in each shared limit, always the lowest that is free, and unique indexes refuse a slot that is
// taken twice. The transaction that loses reads the slots again, and refuses the buyer only if none is left.
package limits

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// Shared reports whether a voucher has a limit that it shares with others. Only then do its orders take slots.
func Shared(v *ent.Voucher) bool { return v.CampaignLimit > 0 || v.SeriesLimit > 0 || v.DailyLimit > 0 }

// ShareALimit reports whether an order of one voucher uses up a buyer's allowance for the other.
func ShareALimit(a, b *ent.Voucher) bool {
	return a.CampaignID == b.CampaignID && a.CampaignLimit > 0 ||
		a.SeriesID == b.SeriesID && (a.SeriesLimit > 0 || a.DailyLimit > 0)
}

// Person says whose allowance a buyer uses for a voucher: their own, or their mailbox's.
func Person(v *ent.Voucher, buyerID string) string {
	if v.ByMailboxSince != nil {
		return domain.Mailbox(buyerID)
	}
	return buyerID
}

// Held is the slots that one person holds. It may include those of other campaigns and series.
type Held []*ent.LimitSlot

// Allowances appends what is left of each of a voucher's shared limits, for an order made at the given time.
func (held Held) Allowances(list []domain.Allowance, v *ent.Voucher, at time.Time) []domain.Allowance {
	add := func(scope domain.LimitScope, limit, day int, resetsAt *time.Time) {
		left := max(0, limit-len(held.numbers(v, scope, day)))
		list = append(list, domain.Allowance{Scope: scope, Limit: limit, Remaining: left, ResetsAt: resetsAt})
	}
	if v.SeriesLimit > 0 {
		add(domain.SeriesLimit, v.SeriesLimit, 0, nil)
	}
	if v.CampaignLimit > 0 {
		add(domain.CampaignLimit, v.CampaignLimit, 0, nil)
	}
	if v.DailyLimit > 0 {
		local := at.In(zoneOf(v))
		add(domain.DailyLimit, v.DailyLimit, dayNumber(local), new(nextDay(local)))
	}
	return list
}

// Take gives an order the lowest free slot of each of its voucher's shared limits. It does not check the limits.
func (held *Held) Take(v *ent.Voucher, person string, orderID int64, createdAt time.Time) *ent.LimitSlot {
	slot := &ent.LimitSlot{ID: orderID, Person: person, CampaignID: v.CampaignID, SeriesID: v.SeriesID}
	if v.CampaignLimit > 0 {
		slot.CampaignSlot = lowestFree(held.numbers(v, domain.CampaignLimit, 0))
	}
	if v.SeriesLimit > 0 {
		slot.SeriesSlot = lowestFree(held.numbers(v, domain.SeriesLimit, 0))
	}
	if v.DailyLimit > 0 {
		slot.Day = dayNumber(createdAt.In(zoneOf(v)))
		slot.DaySlot = lowestFree(held.numbers(v, domain.DailyLimit, slot.Day))
	}
	*held = append(*held, slot)
	return slot
}

// Release gives an order's slots back.
func (held *Held) Release(orderID int64) {
	*held = slices.DeleteFunc(*held, func(slot *ent.LimitSlot) bool { return slot.ID == orderID })
}

// numbers lists the slots that are held in one of a voucher's limits.
func (held Held) numbers(v *ent.Voucher, scope domain.LimitScope, day int) (taken []int) {
	for _, slot := range held {
		var number *int
		switch {
		case scope == domain.CampaignLimit && slot.CampaignID == v.CampaignID:
			number = slot.CampaignSlot
		case scope == domain.SeriesLimit && slot.SeriesID == v.SeriesID:
			number = slot.SeriesSlot
		case scope == domain.DailyLimit && slot.SeriesID == v.SeriesID && slot.Day == day:
			number = slot.DaySlot
		}
		if number != nil {
			taken = append(taken, *number)
		}
	}
	return taken
}

func lowestFree(taken []int) *int {
	slices.Sort(taken)
	free := 1
	for free <= len(taken) && taken[free-1] == free {
		free++
	}
	return &free
}

// inLockOrder sorts slots so that two transactions meet the same people in the same order, and cannot deadlock.
func inLockOrder(slots []*ent.LimitSlot) {
	slices.SortFunc(slots, func(a, b *ent.LimitSlot) int {
		return cmp.Or(cmp.Compare(a.Person, b.Person), cmp.Compare(a.SeriesID, b.SeriesID), cmp.Compare(a.ID, b.ID))
	})
}

// zones spares each purchase the parsing of a zone's rules.
var zones sync.Map

func zoneOf(v *ent.Voucher) *time.Location {
	if zone, found := zones.Load(v.SeriesZone); found {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(v.SeriesZone)
	if err != nil {
		panic("limits: a series has an unknown time zone: " + err.Error()) // It was checked when it was stored.
	}
	zones.Store(v.SeriesZone, zone)
	return zone
}

func dayNumber(local time.Time) int {
	year, month, day := local.Date()
	return year*10000 + int(month)*100 + day
}

// nextDay is the first instant of the following day, on the same clocks.
func nextDay(local time.Time) time.Time {
	year, month, day := local.Date()
	start := time.Date(year, month, day+1, 0, 0, 0, 0, local.Location())
	if start.Day() == day {
		_, start = start.ZoneBounds() // The clocks skip midnight, and Date gave the hour before.
	}
	return start
}
