package terms

import (
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// maxClockSkew is how far one server's clock is assumed to lag behind another's at most.
const maxClockSkew = time.Minute

// Lapsed reports whether an order had a code, and its validity ran out before that was used or given back.
func Lapsed(o *ent.Order, now time.Time) bool {
	switch o.Status {
	case domain.Confirmed:
		if o.LapsesAt == nil {
			now = now.Add(maxClockSkew) // A server whose clock is ahead may have announced the lapse already.
		}
		return o.LapsedAt(now)
	case domain.Cancelled:
		return o.ConfirmedAt != nil && o.CancelledAt != nil && o.LapsedAt(*o.CancelledAt)
	}
	return false
}

// Judge gives the reason why a confirmed order's terms do not let it be redeemed now, or nil. The bill may be nil.
// Its errors name the field code or bill.
func Judge(o *ent.Order, now time.Time, bill *domain.Money) *domain.Error {
	t := Read(o.Terms)
	switch {
	case o.ValidFrom != nil && now.Before(*o.ValidFrom):
		return domain.NewError(domain.NotYetValid, "sales.notYetValid",
			"Time", o.ValidFrom.UTC().Format(time.RFC3339)).At("code")
	case Lapsed(o, now):
		return domain.NewError(domain.NoLongerValid, "sales.noLongerValid",
			"Time", o.ValidUntil.UTC().Format(time.RFC3339)).At("code")
	case !t.WithinHours(now):
		return domain.NewError(domain.OutsideHours, "terms.outsideHours",
			"Clock", now.In(t.zone()).Format(clockLayout), "Zone", t.TimeZone).At("code")
	case t.MinimumSpend != nil:
		return judgeBill(*t.MinimumSpend, bill)
	}
	return nil
}

func judgeBill(minimum domain.Money, bill *domain.Money) *domain.Error {
	if bill == nil {
		return domain.NewError(domain.BillRequired, "terms.billRequired",
			"Minimum", minimum.Amount, "Currency", minimum.Currency).At("bill")
	}
	if bill.Currency != minimum.Currency {
		return domain.Invalid("currency", "terms.billInOtherCurrency", "Currency", minimum.Currency).At("bill")
	}
	billed, problem := bill.MinorInAnyCurrency()
	if problem != nil {
		return problem.At("bill")
	}
	if least, _ := minimum.MinorInAnyCurrency(); billed < least { // It was checked before it was stored.
		return domain.NewError(domain.BelowMinimumSpend, "terms.belowMinimumSpend", "Minimum", minimum.Amount,
			"Currency", minimum.Currency, "Short", domain.MoneyOf(least-billed, minimum.Currency).Amount).At("bill")
	}
	return nil
}
