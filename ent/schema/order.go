package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"doorbuster/internal/domain"
)

// Order is one unit for one buyer. It has no foreign key, which would cost a look-up for each row of a batch:
// it is only written under its voucher's lock, and a voucher with orders is never deleted.
type Order struct{ ent.Schema }

// Fields lists the columns.
func (Order) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("id").Annotations(entsql.Annotation{Incremental: new(false)}),
		field.Int64("voucher_id"),
		field.String("buyer_id"),
		field.String("idempotency_key").Optional().Nillable().Comment("Orders from a queue have none."),
		field.Int("unit").Default(1).Comment("Counts the orders that one key bought, from 1."),
		mailboxField(),
		field.Int("slot").Optional().Nillable().Comment("From 1 to the buyer's limit while the order is live."),
		field.Enum("status").GoType(domain.OrderStatus("")),
		field.Enum("source").GoType(domain.OrderSource("")),
		field.String("title"),
		field.Int64("price_minor"),
		field.String("currency"),
		field.Int64("face_minor").Optional().Nillable(),
		field.String("face_currency").Optional().Nillable(),
		field.Time("valid_from").Optional().Nillable(),
		field.Time("valid_until").Optional().Nillable(),
		field.String("terms").Optional().Nillable().Comment("The voucher's terms of use when it was sold."),
		field.Time("lapses_at").Optional().Nillable().Comment("valid_until, while a confirmed order has yet to lapse."),
		field.String("code_key").Optional().Nillable().Sensitive().Comment("Kept when voided, so that it is never issued again."),
		field.String("code_text").Optional().Nillable().Sensitive().Comment("An imported code as it was spelt."),
		field.Time("created_at"),
		field.Time("held_until").Optional().Nillable().Comment("Set only while the order is pending."),
		field.Time("expired_at").Optional().Nillable(),
		field.Time("confirmed_at").Optional().Nillable(),
		field.Time("cancelled_at").Optional().Nillable(),
		field.String("cancelled_by").Optional().Nillable(),
		field.Time("redeemed_at").Optional().Nillable(),
		field.String("redeemed_by").Optional().Nillable(),
		field.String("redeem_key").Optional().Nillable(),
		field.Int64("redeemed_merchant_id").Optional().Nillable(),
		field.Int64("bill_minor").Optional().Nillable(),
		field.String("bill_currency").Optional().Nillable(),
		field.Bool("refund_due"),
		field.Int("version"),
	}
}

// Indexes lists the indexes.
func (Order) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("buyer_id", "voucher_id", "idempotency_key", "unit").Unique(),
		mailboxIndex("voucher_id"),
		index.Fields("buyer_id", "voucher_id", "slot").Unique(),
		index.Fields("code_key").Unique().Annotations(entsql.IndexWhere("code_key IS NOT NULL")),
		index.Fields("voucher_id", "held_until").Annotations(entsql.IndexWhere("held_until IS NOT NULL")),
		index.Fields("voucher_id", "lapses_at").Annotations(entsql.IndexWhere("lapses_at IS NOT NULL")),
		// Every order has a version above 0. Only lists say so, which keeps a planner with stale statistics from
		// walking a whole voucher to find one buyer.
		index.Fields("voucher_id", "status", "id").Annotations(entsql.IndexWhere("version > 0")),
		index.Fields("id").StorageKey("order_refund_due").Annotations(entsql.IndexWhere("refund_due")),
		index.Fields("redeemed_merchant_id", "id").Annotations(entsql.IndexWhere("redeemed_merchant_id IS NOT NULL")),
		index.Fields("redeemed_at").Annotations(entsql.IndexWhere("redeemed_at IS NOT NULL")),
	}
}

// Annotations lists what the database checks for itself.
func (Order) Annotations() []schema.Annotation {
	return []schema.Annotation{entsql.Checks(map[string]string{
		"orders_live_have_slots": "CASE WHEN status IN ('PENDING', 'CONFIRMED', 'REDEEMED') THEN slot IS NOT NULL ELSE slot IS NULL END",
		"orders_slot_in_range":   "slot >= 1 AND slot <= 1000",
	})}
}

// Payment is money that the shop reported for an order.
type Payment struct{ ent.Schema }

// Fields lists the columns.
func (Payment) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("order_id"),
		field.String("reference"),
		field.Int64("first_order_id").Optional().Nillable().Comment("Set on each share of one payment for several orders."),
		field.Int64("amount_minor"),
		field.String("currency"),
		field.Enum("status").GoType(domain.PaymentStatus("")),
		field.String("refusal").GoType(domain.Code("")).Comment("The first outcome, for repeats. Empty if it was accepted."),
		field.Time("reported_at"),
		field.String("reported_by"),
		field.Time("refunded_at").Optional().Nillable(),
		field.String("refunded_by").Optional().Nillable(),
		field.Int64("goodwill_minor").Optional().Nillable().Comment("What was paid back although the order was redeemed."),
		field.Time("voided_at").Optional().Nillable(),
		field.String("voided_by").Optional().Nillable(),
		field.Int64("voided_id").Default(0).Comment("Its own ID once it is void, which frees its reference."),
		field.String("reason").Optional().Nillable().Comment("Why it was voided, or refunded out of goodwill."),
		field.String("provider").Optional().Nillable().Comment("Who took it, if Doorbuster asked for it, and so refunds it."),
		field.String("refund_key").Optional().Nillable().Comment("The idempotency key of its refund by the provider."),
		field.String("refund_failure").Optional().Nillable().Comment("Why the provider has not refunded it."),
		field.String("notice").Optional().Nillable().Comment("What has happened to it at the provider, unasked."),
	}
}

// Indexes lists the indexes.
func (Payment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("order_id", "reference", "voided_id").Unique(),
		index.Fields("reference"),
		index.Fields("reported_at"),
		index.Fields("id").StorageKey("payment_notice").Annotations(entsql.IndexWhere("notice IS NOT NULL")),
	}
}
