package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"doorbuster/internal/domain"
)

// AuditEntry is one change made by staff or a key.
type AuditEntry struct{ ent.Schema }

// Fields lists the columns.
func (AuditEntry) Fields() []ent.Field {
	return []ent.Field{
		field.Time("at"),
		field.String("actor"),
		field.String("actor_kind"),
		field.Int64("actor_id"),
		field.String("action"),
		field.String("subject_type"),
		field.Int64("subject_id").Optional().Nillable(),
		field.String("subject_name"),
		field.JSON("changes", []domain.Change{}),
		field.Int64("campaign_id").Optional().Nillable().Comment("The campaign whose history shows the entry."),
		field.String("search_text").Optional().Nillable().Comment("What a search compares. Null until it is filled in."),
	}
}

// Indexes lists the indexes.
func (AuditEntry) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("subject_type", "id"),
		index.Fields("subject_id", "id"),
		index.Fields("campaign_id", "id").Annotations(entsql.IndexWhere("campaign_id IS NOT NULL")),
		index.Fields("actor_kind", "actor_id", "id"),
		index.Fields("id").StorageKey("auditentry_unsearchable").Annotations(entsql.IndexWhere("search_text IS NULL")),
	}
}
