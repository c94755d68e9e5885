package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"doorbuster/internal/domain"
)

// Entry is a buyer's place in a voucher's draw or waiting list.
type Entry struct{ ent.Schema }

// Fields lists the columns.
func (Entry) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("voucher_id"),
		field.String("buyer_id"),
		mailboxField(),
		field.Int("turn").Comment("Counts this buyer's entries for this voucher, from 1."),
		field.Enum("status").GoType(domain.EntryStatus("")),
		field.Bytes("ticket").Optional().Sensitive().Comment("What a draw ranks by. Only those who take part have one."),
		field.Int("place").Optional().Nillable().Comment("From 1, without gaps. An entry in a draw gets it when ranked."),
		field.Int64("order_id").Optional().Nillable(),
		field.String("passed_over").Optional().Nillable().Comment("Why its turn brought no order."),
		field.Time("created_at"),
		field.Time("left_at").Optional().Nillable(),
	}
}

// Indexes lists the indexes.
func (Entry) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("buyer_id", "voucher_id", "turn").Unique(),
		mailboxIndex("voucher_id"),
		index.Fields("voucher_id", "ticket").Annotations(entsql.IndexWhere("((place IS NULL) AND (ticket IS NOT NULL))")),
		index.Fields("voucher_id", "place").Unique().Annotations(entsql.IndexWhere("place IS NOT NULL")),
		index.Fields("voucher_id", "place").StorageKey("entry_left").Annotations(entsql.IndexWhere("left_at IS NOT NULL")),
	}
}
