// Package schema defines the tables. After a change, generate the client and draft a migration.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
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
		field.String("search_name").Comment("The name as domain.SearchKey gives it."),
		field.String("description"),
		field.String("time_zone"),
		field.String("checkout_url").Optional().Nillable(),
		field.Int64("picture_id").Optional().Nillable(),
		field.Int64("series_id").Optional().Nillable(),
		field.Int("per_buyer_limit").Optional().Nillable().Comment("Over all of its vouchers."),
		field.Int("version").Default(1),
		field.Time("created_at"),
		field.Time("published_at").Optional().Nillable(),
		field.Time("ended_early_at").Optional().Nillable().Comment("When staff ended it."),
	}
}

// Edges lists the foreign keys.
func (Campaign) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("series", Series.Type).Field("series_id").Unique().Annotations(entsql.OnDelete(entsql.NoAction)),
	}
}

// Mixin adds the terms of the sale.
func (Campaign) Mixin() []ent.Mixin { return []ent.Mixin{SaleTerms{}} }

// CampaignSave remembers the idempotency key of a request that made or changed a campaign.
type CampaignSave struct{ ent.Schema }

// Fields lists the columns.
func (CampaignSave) Fields() []ent.Field {
	return []ent.Field{
		field.String("idempotency_key").Unique().Comment("Starts with its caller, so that two callers cannot clash."),
		field.String("request_hash"),
		field.Int64("campaign_id"),
		field.Int64("voucher_id").Optional().Nillable().Comment("The first voucher that the request made."),
	}
}

// Edges lists the foreign keys.
func (CampaignSave) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("campaign", Campaign.Type).Field("campaign_id").Unique().Required().
			Annotations(entsql.OnDelete(entsql.Cascade)),
	}
}
