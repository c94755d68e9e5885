package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"doorbuster/internal/domain"
)

// Schedule says when a series opens copies of its template. The series' row lock guards it and its waves.
type Schedule struct{ ent.Schema }

// Fields lists the columns.
func (Schedule) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("series_id"),
		field.Int64("template_id"),
		field.JSON("days", []domain.Weekday{}),
		field.String("time_of_day").Comment("HH:MM in the series' zone."),
		field.Time("not_before").Optional().Nillable(),
		field.Time("not_after").Optional().Nillable(),
		field.Bool("carry_over"),
		field.Time("handled_until").Comment("Each opening up to this instant has its wave, or is older than the schedule."),
	}
}

// Edges lists the foreign keys.
func (Schedule) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("series", Series.Type).Field("series_id").Unique().Required().Annotations(entsql.OnDelete(entsql.Cascade)),
		edge.To("template", Campaign.Type).Field("template_id").Unique().Required(),
	}
}

// Indexes lists the indexes.
func (Schedule) Indexes() []ent.Index { return []ent.Index{index.Fields("series_id").Unique()} }

// Wave is what became of one opening of a schedule. Its unique index is why each is made only once.
type Wave struct{ ent.Schema }

// Fields lists the columns.
func (Wave) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("series_id"),
		field.Time("opens_at").Comment("As scheduled. Staff may move its campaign."),
		field.Enum("state").NamedValues("Coming", "COMING", "Opened", "OPENED", "Skipped", "SKIPPED", "Missed", "MISSED"),
		field.Int64("campaign_id").Optional().Nillable(),
		field.String("template_stamp").Default("").Comment("The template's versions when it was last copied."),
		field.String("copy_stamp").Default("").Comment("The copy's versions just after that. Any others mean an edit by hand."),
		field.String("invited_stamp").Default("").Comment("Which of the template's lists of invited buyers is being copied."),
		field.String("invited_after").Optional().Nillable().Comment("How far that copying has come. Null when it is done."),
	}
}

// Edges lists the foreign keys.
func (Wave) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("series", Series.Type).Field("series_id").Unique().Required().Annotations(entsql.OnDelete(entsql.Cascade)),
		edge.To("campaign", Campaign.Type).Field("campaign_id").Unique().Annotations(entsql.OnDelete(entsql.SetNull)),
	}
}

// Indexes lists the indexes.
func (Wave) Indexes() []ent.Index {
	return []ent.Index{index.Fields("series_id", "opens_at").Unique(), index.Fields("campaign_id").Unique()}
}

// WaveVoucher says which of the template's vouchers a wave's voucher is a copy of.
type WaveVoucher struct{ ent.Schema }

// Fields lists the columns.
func (WaveVoucher) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("voucher_id"),
		field.Int64("template_voucher_id").Comment("It may have been deleted since."),
	}
}

// Edges lists the foreign keys.
func (WaveVoucher) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("voucher", Voucher.Type).Field("voucher_id").Unique().Required().Annotations(entsql.OnDelete(entsql.Cascade)),
	}
}

// Indexes lists the indexes.
func (WaveVoucher) Indexes() []ent.Index { return []ent.Index{index.Fields("voucher_id").Unique()} }

// CarryOver is one move of unsold units from an ended wave to another.
type CarryOver struct{ ent.Schema }

// Fields lists the columns.
func (CarryOver) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("source_id"),
		field.Int64("target_id").Optional().Nillable().Comment("Null once that voucher is deleted: the units then go back."),
		field.Int("units"),
		field.Time("at"),
	}
}

// Edges lists the foreign keys.
func (CarryOver) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("source", Voucher.Type).Field("source_id").Unique().Required(),
		edge.To("target", Voucher.Type).Field("target_id").Unique().Annotations(entsql.OnDelete(entsql.SetNull)),
	}
}

// Indexes lists the indexes.
func (CarryOver) Indexes() []ent.Index {
	return []ent.Index{index.Fields("source_id"), index.Fields("target_id")}
}
