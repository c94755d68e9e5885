package audit

import (
	"context"
	"strings"
	"time"

	"entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/auditentry"
	"doorbuster/ent/campaign"
	"doorbuster/ent/predicate"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// Filter narrows the audit log. A nil field matches everything.
type Filter struct {
	SubjectType *string
	SubjectID   *int64
	// CampaignID matches a campaign's own entries and those of its vouchers.
	CampaignID *int64
	ActorKind  *string
	ActorID    *int64
	// From is included, and Until is not.
	From, Until *time.Time
	// Search has words that must all be in an entry's names or values, or in its campaign's name.
	Search *string
}

func (f Filter) check() error {
	var problems domain.Problems
	checkText := func(field string, text *string, least int) {
		if text != nil {
			problems.Add(domain.CheckText(field, *text, least, domain.MaxNameChars))
		}
	}
	checkText("subjectType", f.SubjectType, 1)
	checkText("actorKind", f.ActorKind, 1)
	checkText("search", f.Search, 0)
	if f.ActorID != nil && f.ActorKind == nil {
		problems.Add(domain.Invalid("actorKind", "audit.actorKindNeeded"))
	}
	if f.From != nil && f.Until != nil && f.Until.Before(*f.From) {
		problems.Add(domain.Invalid("until", "audit.reversedDates"))
	}
	if len(problems) > 0 {
		return problems[0] // A query reports one error.
	}
	return nil
}

func (f Filter) query(db *database.DB) *ent.AuditEntryQuery {
	query := db.AuditEntry.Query()
	whereSet(query, f.SubjectType, auditentry.SubjectType)
	whereSet(query, f.SubjectID, auditentry.SubjectID)
	whereSet(query, f.CampaignID, auditentry.CampaignID)
	whereSet(query, f.ActorKind, auditentry.ActorKind)
	whereSet(query, f.ActorID, auditentry.ActorID)
	whereSet(query, f.From, auditentry.AtGTE)
	whereSet(query, f.Until, auditentry.AtLT)
	if f.Search != nil {
		for word := range strings.FieldsSeq(domain.SearchKey(*f.Search)) {
			query.Where(auditentry.Or(auditentry.SearchTextContains(word), campaignNameContains(word)))
		}
	}
	return query
}

func whereSet[T any](query *ent.AuditEntryQuery, value *T, condition func(T) predicate.AuditEntry) {
	if value != nil {
		query.Where(condition(*value))
	}
}

func campaignNameContains(word string) predicate.AuditEntry {
	return func(query *sql.Selector) {
		named := sql.Select(campaign.FieldID).From(sql.Table(campaign.Table)).Where(sql.Contains(campaign.FieldSearchName, word))
		query.Where(sql.In(query.C(auditentry.FieldCampaignID), named))
	}
}

// List gives entries, newest first.
func List(ctx context.Context, db *database.DB, filter Filter, page domain.PageRequest) (domain.Page[*ent.AuditEntry], error) {
	if err := filter.check(); err != nil {
		return domain.Page[*ent.AuditEntry]{}, err
	}
	query := filter.query(db)
	if page.After != 0 {
		query.Where(auditentry.IDLT(page.After))
	}
	rows, err := query.Order(ent.Desc(auditentry.FieldID)).Limit(page.First + 1).All(ctx)
	return domain.PageOf(rows, page), database.Explain(err)
}

// Count is the length of that list, or nil past domain.MaxCountRows.
func Count(ctx context.Context, db *database.DB, filter Filter) (*int, error) {
	return database.Count(ctx, filter.query(db))
}
