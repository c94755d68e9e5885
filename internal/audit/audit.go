// Package audit records who changed what, in the transaction that makes the change, and searches those records.
package audit

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// Entry is one change. Its values must hold no buyer ID, code or secret.
type Entry struct {
	// Subject is a kind of thing, such as "campaign", and Verb what happened to it, such as "published".
	Subject, Verb string
	// ID is the subject's, or 0.
	ID      int64
	Name    string
	Changes Changes
	// CampaignID puts a voucher's entry into its campaign's history.
	CampaignID int64
}

// Record stores an entry.
func Record(ctx context.Context, tx *ent.Tx, who domain.Caller, at time.Time, entry Entry) error {
	return Prepare(tx, who, at, entry).Exec(ctx)
}

// Prepare is Record for those who store many entries with CreateBulk.
func Prepare(tx *ent.Tx, who domain.Caller, at time.Time, entry Entry) *ent.AuditEntryCreate {
	action := entry.Subject + "." + entry.Verb
	create := tx.AuditEntry.Create().
		SetAt(at).SetActor(who.Name).SetActorKind(string(who.Kind)).SetActorID(who.ID).
		SetAction(action).SetSubjectType(entry.Subject).SetSubjectName(entry.Name).
		SetChanges(append([]domain.Change{}, entry.Changes...)).
		SetSearchText(searchText(who.Name, action, entry.ID, entry.Name, entry.Changes))
	if entry.ID != 0 {
		create.SetSubjectID(entry.ID)
	}
	if entry.Subject == "campaign" {
		create.SetCampaignID(entry.ID)
	} else if entry.CampaignID != 0 {
		create.SetCampaignID(entry.CampaignID)
	}
	return create
}

// Changes lists the values that differ.
type Changes []domain.Change

// With adds a field unless it reads the same before and after. Either may be nil, or a pointer.
func (c Changes) With(field string, before, after any) Changes {
	old, now := format(before), format(after)
	if old == nil && now == nil || old != nil && now != nil && *old == *now {
		return c
	}
	return append(c, domain.Change{Field: field, Old: old, New: now})
}

func format(value any) *string {
	v := reflect.Indirect(reflect.ValueOf(value))
	if !v.IsValid() {
		return nil
	}
	switch value := v.Interface().(type) {
	case time.Time:
		return new(value.UTC().Format(time.RFC3339Nano))
	case domain.Money:
		return new(value.Amount + " " + value.Currency)
	default:
		return new(fmt.Sprint(value))
	}
}
