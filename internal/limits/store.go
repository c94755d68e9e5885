package limits

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/limitslot"
	"doorbuster/internal/store/database"
)

// Book is the slots that one transaction has read, and its changes to them. The zero value is ready to use.
type Book struct {
	held     map[string]*Held
	wanted   []*lookup
	taken    []*ent.LimitSlot
	released []int64
}

// lookup asks for a person's slots in a campaign and in its series.
type lookup struct {
	person               string
	campaignID, seriesID int64
}

var slotsProbe = database.Probe[*lookup]{
	Table:  limitslot.Table,
	Select: "t.id, t.person, t.campaign_id, t.campaign_slot, t.series_id, t.series_slot, t.day, t.day_slot",
	Where:  "t.person = %[1]s AND (t.campaign_id = %[2]s OR t.series_id = nullif(%[3]s, 0))",
	Keys: []database.Column[*lookup]{
		{Cell: func(l *lookup) any { return &l.person }},
		{Cell: func(l *lookup) any { return &l.campaignID }},
		{Cell: func(l *lookup) any { return &l.seriesID }},
	},
}

var slotTable = database.Table[*ent.LimitSlot]{Name: limitslot.Table, Columns: []database.Column[*ent.LimitSlot]{
	{Name: limitslot.FieldID, Cell: func(s *ent.LimitSlot) any { return &s.ID }},
	{Name: limitslot.FieldPerson, Cell: func(s *ent.LimitSlot) any { return &s.Person }},
	{Name: limitslot.FieldCampaignID, Cell: func(s *ent.LimitSlot) any { return &s.CampaignID }},
	{Name: limitslot.FieldCampaignSlot, Cell: func(s *ent.LimitSlot) any { return s.CampaignSlot }},
	{Name: limitslot.FieldSeriesID, Cell: func(s *ent.LimitSlot) any { return &s.SeriesID }},
	{Name: limitslot.FieldSeriesSlot, Cell: func(s *ent.LimitSlot) any { return s.SeriesSlot }},
	{Name: limitslot.FieldDay, Cell: func(s *ent.LimitSlot) any { return &s.Day }},
	{Name: limitslot.FieldDaySlot, Cell: func(s *ent.LimitSlot) any { return s.DaySlot }},
	{Name: limitslot.FieldRecounted, Cell: func(s *ent.LimitSlot) any { return &s.Recounted }},
}}

// Want asks for the slots that bear on a person's orders of a voucher. Load fills them in.
func (b *Book) Want(v *ent.Voucher, person string) *Held {
	if b.held == nil {
		b.held = map[string]*Held{}
	}
	held := b.held[person]
	if held == nil {
		held = new(Held)
		b.held[person] = held
	}
	b.wanted = append(b.wanted, &lookup{person, v.CampaignID, v.SeriesID})
	return held
}

// Load reads what was wanted, in one statement, or in none if nothing was.
func (b *Book) Load(ctx context.Context, db *database.DB, client *ent.Client) error {
	wanted, seen := b.wanted, map[int64]bool{}
	b.wanted = nil
	return slotsProbe.Each(ctx, db, client, wanted, func(rows *sql.Rows) error {
		s := new(ent.LimitSlot)
		err := rows.Scan(&s.ID, &s.Person, &s.CampaignID, &s.CampaignSlot, &s.SeriesID, &s.SeriesSlot, &s.Day, &s.DaySlot)
		if err == nil && !seen[s.ID] {
			seen[s.ID], *b.held[s.Person] = true, append(*b.held[s.Person], s)
		}
		return err
	})
}

// Take gives slots to an order that has become live. Its person's slots have been loaded.
func (b *Book) Take(v *ent.Voucher, o *ent.Order) *ent.LimitSlot {
	person := Person(v, o.BuyerID)
	slot := b.held[person].Take(v, person, o.ID, o.CreatedAt)
	b.taken = append(b.taken, slot)
	return slot
}

// Release takes the slots back from an order that is no longer live.
func (b *Book) Release(v *ent.Voucher, o *ent.Order) {
	if held := b.held[Person(v, o.BuyerID)]; held != nil {
		held.Release(o.ID)
	}
	b.taken = slices.DeleteFunc(b.taken, func(slot *ent.LimitSlot) bool { return slot.ID == o.ID })
	b.released = append(b.released, o.ID)
}

// SaveReleased deletes the slots that were given back. It comes before Taken, which may use them again.
func (b *Book) SaveReleased(ctx context.Context, tx *ent.Tx) error {
	if len(b.released) == 0 {
		return nil
	}
	_, err := tx.LimitSlot.Delete().Where(database.In(limitslot.FieldID, b.released)).Exec(ctx)
	return err
}

// Taken is the write that stores the new slots.
func (b *Book) Taken() database.Write {
	inLockOrder(b.taken)
	return slotTable.Inserting(b.taken)
}

// IsClash reports whether a transaction failed because another had just taken one of its slots.
func IsClash(err error) bool { return strings.HasPrefix(database.RefusingIndex(err), "limitslot_") }
