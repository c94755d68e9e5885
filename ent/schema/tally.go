package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Tally counts a campaign's orders or refusals in one step of time, over all servers.
type Tally struct{ ent.Schema }

// Fields lists the columns.
func (Tally) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("campaign_id"),
		field.String("kind"),
		field.Int("step_seconds"),
		field.Int64("unix_start"),
		field.Int64("total"),
	}
}

// Indexes lists the indexes.
func (Tally) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("campaign_id", "kind", "step_seconds", "unix_start").Unique(),
	}
}
