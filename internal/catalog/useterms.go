package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/terms"
)

// TermsChanges is an edit to a voucher's terms of use.
type TermsChanges struct {
	ValidDays                        Patch[int]
	Hours                            Patch[[]*domain.Hours]
	MinimumSpend                     Patch[domain.Money]
	ReturnWhenLapsed, BuyerMayReturn Patch[bool]
}

func (changes TermsChanges) appliedTo(r report, t terms.Terms) terms.Terms {
	changes.ValidDays.optional(&t.ValidDays)
	changes.Hours.required(r, "hours", &t.Hours)
	changes.MinimumSpend.optional(&t.MinimumSpend)
	changes.ReturnWhenLapsed.required(r, "returnWhenLapsed", &t.ReturnWhenLapsed)
	changes.BuyerMayReturn.required(r, "buyerMayReturn", &t.BuyerMayReturn)
	return t
}

func termsOfInput(input *domain.VoucherInput) terms.Terms {
	return terms.Terms{
		ValidDays: input.ValidDays, Hours: input.Hours, MinimumSpend: input.MinimumSpend,
		ReturnWhenLapsed: input.ReturnWhenLapsed, BuyerMayReturn: input.BuyerMayReturn,
	}
}

// setUseTerms checks terms of use against the rest of a voucher, and gives them to it.
func (p *voucherPlan) setUseTerms(r report, v *ent.Voucher, wanted terms.Terms) {
	checked, problems := wanted.Checked(v)
	for _, problem := range problems {
		r.add(problem)
	}
	if len(problems) == 0 {
		v.Terms = checked.Stored(p.campaign.TimeZone)
		r.under("validDays").add(p.checkValidDays(v))
	}
}

// checkValidDays refuses a voucher whose first buyers' days would run out before its validity begins.
func (p *voucherPlan) checkValidDays(v *ent.Voucher) *domain.Error {
	t, c := terms.Read(v.Terms), p.campaign
	if t.ValidDays == nil || v.ValidFrom == nil || checkZone(c.TimeZone) != nil {
		return nil
	}
	t.TimeZone = c.TimeZone
	notBefore := []time.Time{p.now, c.StartsAt}
	if c.DrawAt != nil {
		notBefore = append(notBefore, *c.DrawAt)
	}
	if firstSale := slices.MaxFunc(notBefore, time.Time.Compare); t.ValidUntil(firstSale, nil).After(*v.ValidFrom) {
		return nil
	}
	return domain.NewError(domain.InvalidInput, "terms.daysEndTooSoon", "Title", v.Title)
}

// checkUneditedVouchers is checkValidDays for those that only their campaign's new dates affect.
func (p *voucherPlan) checkUneditedVouchers(r report) {
	for _, v := range p.locked {
		if !p.named[v.ID] {
			r.under("startsAt").add(p.checkValidDays(v))
		}
	}
}

var termsTable = database.Table[*ent.Voucher]{Name: voucher.Table, Columns: []voucherColumn{
	column(voucher.FieldID, func(v *ent.Voucher) any { return &v.ID }),
	column(voucher.FieldTerms, func(v *ent.Voucher) any { return v.Terms }),
}}

// moveTermsToZone rewrites the vouchers' copies of their campaign's time zone. Orders keep the old one.
func (e *edit) moveTermsToZone(ctx context.Context, zone string) error {
	var moved []*ent.Voucher
	for _, v := range e.vouchers {
		if t := terms.Read(v.Terms); t.TimeZone != "" && t.TimeZone != zone {
			moved = append(moved, &ent.Voucher{ID: v.ID, Terms: t.Stored(zone)})
		}
	}
	return termsTable.Update(ctx, e.db, e.tx, moved)
}

// termsValues leaves out options that are off, as the audit log does for what is not set.
func termsValues(v *ent.Voucher) []value {
	t := terms.Read(v.Terms)
	var spans []string
	for _, span := range t.Hours {
		var words []string
		for _, day := range span.Days {
			words = append(words, string(day))
		}
		spans = append(spans, strings.Join(words, ",")+" "+span.From+"-"+span.Until)
	}
	ifOn := func(option bool) *bool {
		if option {
			return &option
		}
		return nil
	}
	return []value{
		{"validDays", t.ValidDays}, {"hours", orNil(strings.Join(spans, "; "))}, {"minimumSpend", t.MinimumSpend},
		{"returnWhenLapsed", ifOn(t.ReturnWhenLapsed)}, {"buyerMayReturn", ifOn(t.BuyerMayReturn)},
	}
}
