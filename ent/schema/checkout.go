package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Checkout is one visit to a payment provider's page, for one or several orders, and the payment that came of it.
type Checkout struct{ ent.Schema }

// Fields lists the columns.
func (Checkout) Fields() []ent.Field {
	return []ent.Field{
		field.String("key").Unique().Comment("Random. It names the checkout to the provider, and is its idempotency key."),
		field.String("provider"),
		field.Int64("campaign_id").Comment("Whose sale page the buyer comes back to."),
		field.JSON("order_ids", []int64{}).Comment("Rising."),
		field.Enum("state").Values("open", "expiring", "processing", "paid", "closed"),
		field.String("session_id").Optional().Nillable(),
		field.String("url").Optional().Nillable(),
		field.String("reference").Optional().Nillable().Comment("The provider's name for the payment, once it is paid."),
		field.Time("created_at"),
		field.Time("check_at").Optional().Nillable().Comment("When to ask the provider next. Null if nothing is awaited."),
		field.Int("failures").Default(0).Comment("How many checks in a row have failed."),
	}
}

// Indexes lists the indexes.
func (Checkout) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("state", "check_at").Annotations(entsql.IndexWhere("check_at IS NOT NULL")),
		index.Fields("reference"),
	}
}

// CheckoutOrder is an order for which its buyer has pressed Pay. Having one row, an order has one open checkout.
type CheckoutOrder struct{ ent.Schema }

// Fields lists the columns.
func (CheckoutOrder) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("order_id").Unique(),
		field.Int64("checkout_id").Optional().Nillable().Comment("The checkout that may still take money for it."),
		field.Time("hold_limit").Comment("How far waiting for the provider may extend its hold."),
		field.Int64("hold_left_ms").Optional().Nillable().Comment("What was left of its hold when the present wait began."),
	}
}

// Indexes lists the indexes.
func (CheckoutOrder) Indexes() []ent.Index {
	return []ent.Index{index.Fields("checkout_id").Annotations(entsql.IndexWhere("checkout_id IS NOT NULL"))}
}

// PaymentFeed says how far a payment provider's events have been heard.
type PaymentFeed struct{ ent.Schema }

// Fields lists the columns.
func (PaymentFeed) Fields() []ent.Field {
	return []ent.Field{
		field.String("provider").Unique(),
		field.Time("listed_until").Comment("Events from before this have been fetched."),
		field.Time("heard_at").Optional().Nillable().Comment("When a signed event last arrived."),
	}
}
