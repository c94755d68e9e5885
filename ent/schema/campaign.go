// Package schema defines the tables. After a change, generate the client and draft a migration.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/mixin"

	"doorbuster/internal/domain"
)

// SaleTerms says when and to whom a campaign sells. Each voucher carries a copy, written under its row lock, so that
// locking that one row is all it takes to decide a purchase.
type SaleTerms struct{ mixin.Schema }

// Fields lists the columns.
func (SaleTerms) Fields() []ent.Field {
	return []ent.Field{
		field.Enum("phase").GoType(domain.Phase("")),
		field.Time("starts_at"),
		field.Time("ends_at"),
		field.Enum("allocation").GoType(domain.Allocation("")),
		field.Time("draw_at").Optional().Nillable(),
		field.Bytes("seed").Optional().Sensitive(),
		field.Bool("waiting_list"),
		field.Bool("invited_only"),
	}
}

// Campaign is a sale of vouchers in one window of time.
type Campaign struct{ ent.Schema }

// Fields lists the columns.
func (Campaign) Fields() []ent.Field {
	return []ent.Field{
		field.String("external_id").Optional().Nillable().Unique(),
		field.String("name"),
		field.String("search_name").Comment("The name in lower case, since SQLite can fold ASCII only."),
		field.String("description"),
		field.String("time_zone"),
		field.String("checkout_url").Optional().Nillable(),
		field.Int("version").Default(1),
		field.Time("created_at"),
	}
}

// Mixin adds the terms of the sale.
func (Campaign) Mixin() []ent.Mixin { return []ent.Mixin{SaleTerms{}} }

// Merchant is a business that redeems vouchers.
type Merchant struct{ ent.Schema }

// Fields lists the columns.
func (Merchant) Fields() []ent.Field {
	return []ent.Field{
		field.String("name").Unique(),
	}
}
