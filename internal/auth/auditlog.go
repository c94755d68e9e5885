package auth

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/auditentry"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// AuditFilter narrows the audit log. A nil field matches everything.
type AuditFilter struct {
	SubjectType *string
	SubjectID   *int64
}

func (f AuditFilter) query(db *database.DB) *ent.AuditEntryQuery {
	query := db.AuditEntry.Query()
	if f.SubjectType != nil {
		query.Where(auditentry.SubjectType(*f.SubjectType))
	}
	if f.SubjectID != nil {
		query.Where(auditentry.SubjectID(*f.SubjectID))
	}
	return query
}

// AuditLog lists changes, newest first.
func (s *Service) AuditLog(ctx context.Context, filter AuditFilter, page domain.PageRequest) (domain.Page[*ent.AuditEntry], error) {
	if filter.SubjectType != nil {
		if problem := domain.CheckText("subjectType", *filter.SubjectType, 1, domain.MaxNameChars); problem != nil {
			return domain.Page[*ent.AuditEntry]{}, problem
		}
	}
	query := filter.query(s.DB)
	if page.After != 0 {
		query.Where(auditentry.IDLT(page.After))
	}
	rows, err := query.Order(ent.Desc(auditentry.FieldID)).Limit(page.First + 1).All(ctx)
	return domain.PageOf(rows, page), database.Explain(err)
}

// CountAuditLog is the length of that list, or nil past domain.MaxCountRows.
func (s *Service) CountAuditLog(ctx context.Context, filter AuditFilter) (*int, error) {
	return database.Count(ctx, filter.query(s.DB))
}
