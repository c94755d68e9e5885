package series

import (
	"context"
	"crypto/rand"
	"maps"
	"regexp"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	seriesrow "doorbuster/ent/series"
	"doorbuster/ent/voucher"
	"doorbuster/internal/audit"
	"doorbuster/internal/catalog"
	"doorbuster/internal/domain"
	"doorbuster/internal/limits"
	"doorbuster/internal/store/database"
)

const (
	// MaxSeries lets one answer list them all.
	MaxSeries    = domain.MaxPageRows
	maxSlugChars = 64
)

var (
	slugPattern  = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	slugWord     = regexp.MustCompile(`[a-z0-9]+`)
	errSlugTaken = domain.NewError(domain.AlreadyExists, "series.slugTaken").At("slug")
)

// Input is a new series.
type Input struct {
	Name                              string
	Slug                              *string
	TimeZone                          string
	PerBuyerLimit, PerBuyerDailyLimit *int
	Schedule                          *ScheduleInput
}

// Changes is an edit to a series.
type Changes struct {
	Name, Slug, TimeZone              catalog.Patch[string]
	PerBuyerLimit, PerBuyerDailyLimit catalog.Patch[int]
	Schedule                          catalog.Patch[ScheduleInput]
}

// Create makes a series, and with a schedule its first wave, whole or not at all.
func (s *Service) Create(ctx context.Context, who domain.Caller, input Input) (*ent.Series, error) {
	return s.transact(ctx, who, func(e *edit) (err error) {
		wanted := &ent.Series{
			Name: input.Name, TimeZone: input.TimeZone,
			PerBuyerLimit: input.PerBuyerLimit, PerBuyerDailyLimit: input.PerBuyerDailyLimit,
		}
		if input.Slug != nil {
			wanted.Slug = normalSlug(*input.Slug)
		} else if wanted.Slug, err = e.slugFor(ctx, input.Name); err != nil {
			return err
		}
		if err := check(wanted, "input").Err(); err != nil {
			return err
		}
		if n, err := e.tx.Series.Query().Count(ctx); err != nil {
			return err
		} else if n >= MaxSeries {
			return domain.NewError(domain.InvalidState, "series.tooMany", "Max", MaxSeries)
		}
		e.series, err = e.tx.Series.Create().SetName(wanted.Name).SetSlug(wanted.Slug).SetTimeZone(wanted.TimeZone).
			SetNillablePerBuyerLimit(wanted.PerBuyerLimit).SetNillablePerBuyerDailyLimit(wanted.PerBuyerDailyLimit).
			SetCreatedAt(e.now).Save(ctx)
		if database.IsDuplicate(err) {
			return errSlugTaken.At("input")
		} else if err != nil {
			return err
		}
		if err := e.audit(ctx, "created", diff(nil, e.series)); err != nil || input.Schedule == nil {
			return err
		}
		return e.reschedule(ctx, input.Schedule, e.series.TimeZone, "input", "schedule")
	})
}

// Update edits a series and its schedule, whole or not at all.
func (s *Service) Update(
	ctx context.Context, who domain.Caller, id int64, changes Changes, ifVersion *int,
) (*ent.Series, error) {
	defer s.carryOverNow(ctx)
	return s.change(ctx, who, "id", id, func(e *edit) error {
		old := e.series
		if ifVersion != nil && *ifVersion != old.Version {
			return domain.NewError(domain.StaleVersion, "catalog.staleVersion").At("ifVersion")
		}
		next, err := changes.appliedTo(*old)
		if err != nil {
			return err
		}
		if err := e.save(ctx, next); err != nil {
			return err
		}
		if changes.Schedule.Set {
			return e.reschedule(ctx, changes.Schedule.Value, old.TimeZone, "changes", "schedule")
		}
		if next.TimeZone == old.TimeZone {
			return nil
		}
		return e.replan(ctx, old.TimeZone)
	})
}

func (changes Changes) appliedTo(next ent.Series) (*ent.Series, error) {
	var problems domain.Problems
	required := func(field string, patch catalog.Patch[string], target *string) {
		if patch.Value != nil {
			*target = *patch.Value
		} else if patch.Set {
			problems.Add(domain.Invalid(field, "catalog.cannotBeNull"), "changes")
		}
	}
	required("name", changes.Name, &next.Name)
	required("slug", changes.Slug, &next.Slug)
	required("timeZone", changes.TimeZone, &next.TimeZone)
	next.Slug = normalSlug(next.Slug)
	if changes.PerBuyerLimit.Set {
		next.PerBuyerLimit = changes.PerBuyerLimit.Value
	}
	if changes.PerBuyerDailyLimit.Set {
		next.PerBuyerDailyLimit = changes.PerBuyerDailyLimit.Value
	}
	return &next, append(problems, check(&next, "changes")...).Err()
}

// save stores the series' next version, if it differs, and has its vouchers take on its limits.
func (e *edit) save(ctx context.Context, next *ent.Series) (err error) {
	changed := diff(e.series, next)
	if len(changed) == 0 {
		return nil
	}
	row := e.tx.Series.UpdateOneID(next.ID).AddVersion(1).SetName(next.Name).SetSlug(next.Slug).SetTimeZone(next.TimeZone).
		SetNillablePerBuyerLimit(next.PerBuyerLimit).SetNillablePerBuyerDailyLimit(next.PerBuyerDailyLimit)
	if next.PerBuyerLimit == nil {
		row.ClearPerBuyerLimit()
	}
	if next.PerBuyerDailyLimit == nil {
		row.ClearPerBuyerDailyLimit()
	}
	if e.series, err = row.Save(ctx); database.IsDuplicate(err) {
		return errSlugTaken.At("changes")
	} else if err != nil {
		return err
	}
	if err := limits.ApplySeries(ctx, e.DB, e.tx, e.series); err != nil {
		return err
	}
	vouchers, err := e.tx.Voucher.Query().Where(voucher.SeriesID(next.ID)).IDs(ctx)
	if err != nil {
		return err
	}
	e.touched = append(e.touched, vouchers...)
	return e.audit(ctx, "updated", changed)
}

// Delete deletes a series that has no campaigns, other than waves that have not opened.
func (s *Service) Delete(ctx context.Context, who domain.Caller, id int64) error {
	_, err := s.change(ctx, who, "id", id, func(e *edit) error {
		if err := e.reschedule(ctx, nil, e.series.TimeZone); err != nil {
			return err
		}
		if n, err := e.tx.Campaign.Query().Where(campaign.SeriesID(id)).Count(ctx); err != nil {
			return err
		} else if n > 0 {
			return domain.NewError(domain.InvalidState, "series.hasCampaigns", "Count", n).At("id")
		}
		if err := e.audit(ctx, "deleted", diff(e.series, nil)); err != nil {
			return err
		}
		return e.tx.Series.DeleteOneID(id).Exec(ctx)
	})
	return err
}

func check(s *ent.Series, path string) (problems domain.Problems) {
	problems.Add(domain.CheckText("name", strings.TrimSpace(s.Name), 1, domain.MaxNameChars), path)
	if !isSlug(s.Slug) {
		problems.Add(domain.Invalid("slug", "series.badSlug", "Max", maxSlugChars), path)
	}
	problems.Add(catalog.CheckZone(s.TimeZone), path)
	problems.Add(limits.Check("perBuyerLimit", s.PerBuyerLimit), path)
	problems.Add(limits.Check("perBuyerDailyLimit", s.PerBuyerDailyLimit), path)
	return problems
}

func normalSlug(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

func isSlug(text string) bool { return len(text) <= maxSlugChars && slugPattern.MatchString(text) }

// slugFor makes a free slug from the Latin letters and digits of a name, with a random ending if need be.
func (e *edit) slugFor(ctx context.Context, name string) (string, error) {
	const randomChars = 6
	slug := strings.Join(slugWord.FindAllString(domain.SearchKey(name), -1), "-")
	slug = strings.TrimRight(slug[:min(len(slug), maxSlugChars-randomChars-1)], "-")
	taken, err := e.tx.Series.Query().Where(seriesrow.Slug(slug)).Exist(ctx)
	if taken || slug == "" {
		slug = strings.TrimLeft(slug+"-"+strings.ToLower(rand.Text()[:randomChars]), "-")
	}
	return slug, err
}

// diff lists the values that differ. Before is nil for a new series, and after for a deleted one.
func diff(before, after *ent.Series) audit.Changes {
	values := func(s *ent.Series) map[string]any {
		if s == nil {
			return nil
		}
		return map[string]any{
			"name": s.Name, "slug": s.Slug, "timeZone": s.TimeZone,
			"perBuyerLimit": s.PerBuyerLimit, "perBuyerDailyLimit": s.PerBuyerDailyLimit,
		}
	}
	return changesBetween(values(before), values(after))
}

func changesBetween(before, after map[string]any) (changes audit.Changes) {
	fields := before
	if fields == nil {
		fields = after
	}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		changes = changes.With(field, before[field], after[field])
	}
	return changes
}
