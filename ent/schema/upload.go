package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Upload is one import of codes or invited buyers. Its rows count only while it is ACTIVE, so one update switches
// them all on.
type Upload struct{ ent.Schema }

// Fields lists the columns.
func (Upload) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("campaign_id"),
		field.Int64("voucher_id").Optional().Nillable().Comment("Set for codes, and null for invited buyers."),
		field.Enum("state").NamedValues("Staging", "STAGING", "Active", "ACTIVE", "Abandoned", "ABANDONED"),
		field.String("progress_key").Optional().Nillable(),
		field.Int("done").Default(0),
		field.Int("total").Optional().Nillable(),
		field.Time("touched_at"),
	}
}

// Indexes lists the indexes.
func (Upload) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("campaign_id"),
		index.Fields("voucher_id"),
	}
}

// PoolCode is an imported code.
type PoolCode struct{ ent.Schema }

// Fields lists the columns.
func (PoolCode) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("upload_id"),
		field.Int64("voucher_id"),
		field.String("code_key").Unique().Sensitive(),
		field.String("code_text").Sensitive(),
		field.Int64("order_id").Optional().Nillable().Comment("Once set, it is never cleared."),
	}
}

// Indexes lists the indexes.
func (PoolCode) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("upload_id", "id").Annotations(entsql.IndexWhere("order_id IS NULL")),
	}
}

// Invite lets a buyer into an invited-only campaign.
type Invite struct{ ent.Schema }

// Fields lists the columns.
func (Invite) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("upload_id"),
		field.Int64("campaign_id"),
		field.String("buyer_id"),
		mailboxField(),
	}
}

// Indexes lists the indexes.
func (Invite) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("campaign_id", "buyer_id").Unique(),
		mailboxIndex("campaign_id"),
		index.Fields("upload_id"),
	}
}
