package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"doorbuster/internal/domain"
)

// Voucher is something on sale. Its row lock guards its stock, its orders and its queue.
type Voucher struct{ ent.Schema }

// Fields lists the columns.
func (Voucher) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("campaign_id"),
		field.Int64("merchant_id").Optional().Nillable(),
		field.Int64("merchant_group_id").Optional().Nillable(),
		field.String("title"),
		field.String("description"),
		field.Int64("picture_id").Optional().Nillable(),
		field.Int64("price_minor"),
		field.String("currency"),
		field.Int64("face_minor").Optional().Nillable(),
		field.String("face_currency").Optional().Nillable(),
		field.Int("per_buyer_limit"),
		field.Int("hold_seconds"),
		field.Time("valid_from").Optional().Nillable(),
		field.Time("valid_until").Optional().Nillable(),
		field.String("terms").Optional().Nillable().Comment("The terms of use, as package terms writes them."),
		field.Enum("code_source").GoType(domain.CodeSource("")),
		field.Int("version").Default(1),
		field.Int64("revision").Default(1).Comment("Rises with every write, which orders copies of the row."),

		field.Int("stock"),
		field.Int("published_stock").Optional().Nillable().Comment("The stock when it became public."),
		field.Int("remaining"),
		field.Int("pending").Default(0),
		field.Int("confirmed").Default(0),
		field.Int("redeemed").Default(0),
		field.Int("cancelled").Default(0),
		field.Int("expired").Default(0),
		field.JSON("revenue", domain.Revenue{}).Optional(),
		field.Time("sold_out_at").Optional().Nillable().Comment("When the last unit first went."),
		field.Time("next_expiry").Optional().Nillable().Comment("No hold runs out before this."),
		field.Time("next_lapse").Optional().Nillable().Comment("No order has yet to lapse before this."),
		field.Time("extended_until").Optional().Nillable().Comment("The latest time that an order was extended to."),

		field.Int("entered").Default(0),
		field.Int("waiting").Default(0),
		field.Int("queue_head").Default(0).Comment("The last place in the queue that has had its turn."),
		field.Int("queue_tail").Default(0).Comment("The last place given out."),
		field.Bool("drawn").Default(false),
	}
}

// Edges lists the foreign keys.
func (Voucher) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("campaign", Campaign.Type).Field("campaign_id").Unique().Required(),
		edge.To("merchant", Merchant.Type).Field("merchant_id").Unique().Annotations(entsql.OnDelete(entsql.NoAction)),
	}
}

// Indexes lists the indexes.
func (Voucher) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("campaign_id"),
	}
}

// Mixin adds the terms of the sale, and its shared limits.
func (Voucher) Mixin() []ent.Mixin { return []ent.Mixin{SaleTerms{}, SharedLimits{}} }

// Annotations lists what the database checks for itself.
func (Voucher) Annotations() []schema.Annotation {
	return []schema.Annotation{entsql.Checks(map[string]string{
		"vouchers_remaining_in_range": "remaining >= 0 AND remaining <= stock",
		"vouchers_stock_adds_up":      "stock = remaining + pending + confirmed + redeemed",
	})}
}

// StockAdjustment remembers an idempotency key of adjustStock.
type StockAdjustment struct{ ent.Schema }

// Fields lists the columns.
func (StockAdjustment) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("voucher_id"),
		field.String("idempotency_key"),
		field.Int("delta"),
	}
}

// Edges lists the foreign keys.
func (StockAdjustment) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("voucher", Voucher.Type).Field("voucher_id").Unique().Required().Annotations(entsql.OnDelete(entsql.Cascade)),
	}
}

// Indexes lists the indexes.
func (StockAdjustment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("voucher_id", "idempotency_key").Unique(),
	}
}
