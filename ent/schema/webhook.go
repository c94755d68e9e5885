package schema

import (
	"time"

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
		field.JSON("older_secrets", map[string]time.Time{}).Optional().Sensitive().
			Comment("The secrets before previous_secret that still sign, each with the time when it was replaced."),
		field.String("idempotency_key").Optional().Nillable().Sensitive(),
		field.Time("failing_since").Optional().Nillable().Comment("Set while the latest attempts have all failed."),
		field.String("last_failure").Optional().Nillable(),
	}
}

// Delivery is one message in the outbox, such as an event on its way to one receiver.
type Delivery struct{ ent.Schema }

// Fields lists the columns.
func (Delivery) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("webhook_id").Comment("The queue: a receiver's ID, or below zero for a built-in queue."),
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
