package orders

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/auditentry"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// GrantedBy names the account or key that granted an order, or gives nil. It is read from the audit log, which spares
// every purchase a column.
func (s *Service) GrantedBy(ctx context.Context, o *ent.Order) (*string, error) {
	if o.Source != domain.FromGrant {
		return nil, nil
	}
	entry, err := s.db.AuditEntry.Query().Where(auditentry.SubjectID(o.ID), auditentry.Action("order.granted")).First(ctx)
	if err != nil {
		return nil, database.Explain(ent.MaskNotFound(err))
	}
	return &entry.Actor, nil
}
