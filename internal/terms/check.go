package terms

import (
	"slices"
	"strconv"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

const (
	maxValidDays = 3660
	// maxSpans allows three on each day of the week.
	maxSpans = 21
)

// Checked gives the terms in their one spelling, with what is wrong with them for a voucher.
func (t Terms) Checked(v *ent.Voucher) (Terms, domain.Problems) {
	var problems domain.Problems
	if t.ValidDays != nil {
		problems.Add(domain.CheckRange("validDays", *t.ValidDays, 1, maxValidDays))
	}
	t.Hours = checkedHours(t.Hours, &problems)
	if t.MinimumSpend != nil {
		t.MinimumSpend = checkedMinimum(*t.MinimumSpend, v, &problems)
	}
	if v.CodeSource == domain.Imported && t.ReturnWhenLapsed {
		problems.Add(domain.Invalid("returnWhenLapsed", "terms.importedCannotReturn"))
	}
	if v.CodeSource == domain.Imported && t.BuyerMayReturn {
		problems.Add(domain.Invalid("buyerMayReturn", "terms.importedCannotReturn"))
	}
	return t, problems
}

func checkedHours(given []*domain.Hours, problems *domain.Problems) (spans []*domain.Hours) {
	if len(given) > maxSpans {
		problems.Add(domain.Invalid("hours", "terms.tooManySpans", "Max", maxSpans, "Count", len(given)))
		return nil
	}
	for i, span := range given {
		path := []string{"hours", strconv.Itoa(i)}
		if len(span.Days) == 0 {
			problems.Add(domain.Invalid("days", "terms.noDays"), path...)
		}
		problems.Add(domain.CheckEnum("days", span.Days...), path...)
		problems.Add(checkClock("from", span.From), path...)
		problems.Add(checkClock("until", span.Until), path...)

		sorted := &domain.Hours{From: span.From, Until: span.Until}
		for _, day := range domain.Weekday("").Values() {
			if slices.Contains(span.Days, domain.Weekday(day)) {
				sorted.Days = append(sorted.Days, domain.Weekday(day))
			}
		}
		spans = append(spans, sorted)
	}
	return spans
}

func checkClock(field, text string) *domain.Error {
	if _, err := time.Parse(clockLayout, text); err != nil || len(text) != len(clockLayout) {
		return domain.Invalid(field, "terms.badClock")
	}
	return nil
}

func checkedMinimum(sum domain.Money, v *ent.Voucher, problems *domain.Problems) *domain.Money {
	read := sum.Minor
	if stored := Read(v.Terms).MinimumSpend; stored != nil && stored.Currency == sum.Currency {
		read = sum.MinorInAnyCurrency // The currency may have been withdrawn since.
	}
	minor, problem := read()
	if problem == nil && v.FaceCurrency != nil && *v.FaceCurrency != sum.Currency {
		problem = domain.Invalid("currency", "terms.minimumInOtherCurrency", "Currency", *v.FaceCurrency)
	}
	problems.Add(problem, "minimumSpend")
	return new(domain.MoneyOf(minor, sum.Currency))
}
