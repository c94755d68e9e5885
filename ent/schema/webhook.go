package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"doorbuster/internal/domain"
)

// Webhook is a receiver of events.
type Webhook struct{ ent.Schema }

// Fields lists the columns.
func (Webhook) Fields() []ent.Field {
	return []ent.Field{
		field.String("url"),
		field.Strings("events"),
		field.String("secret").Sensitive(),
		field.String("previous_secret").Optional().Nillable().Sensitive(),
		field.Time("rotated_at").Optional().Nillable(),
		field.Time("created_at"),
	}
}

// Delivery is one event on its way to one receiver.
type Delivery struct{ ent.Schema }

// Fields lists the columns.
func (Delivery) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("webhook_id"),
		field.String("message_id"),
		field.String("event"),
		field.String("body").Sensitive(),
		field.Enum("status").GoType(domain.DeliveryStatus("")),
		field.Int("attempts"),
		field.Time("created_at"),
		field.Time("last_attempt_at").Optional().Nillable(),
		field.Time("next_attempt_at").Optional().Nillable(),
		field.Int("response_status").Optional().Nillable(),
		field.String("response").Optional().Nillable(),
	}
}

// Indexes lists the indexes.
func (Delivery) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("webhook_id", "status", "id"),
		index.Fields("webhook_id", "next_attempt_at").Annotations(entsql.IndexWhere("next_attempt_at IS NOT NULL")),
	}
}
