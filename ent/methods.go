package ent

import (
	"time"

	"doorbuster/internal/domain"
)

// This file is written by hand: it reads stored columns as the values that they stand for.

// StatusAt is where the campaign stands.
func (c *Campaign) StatusAt(now time.Time) domain.CampaignStatus {
	return domain.StatusAt(now, c.Phase, c.StartsAt, c.EndsAt)
}

// EndedAt is when the campaign really ended, or nil if it has not.
func (c *Campaign) EndedAt(now time.Time) *time.Time {
	switch {
	case c.StatusAt(now) != domain.CampaignEnded:
		return nil
	case c.EndedEarlyAt != nil:
		return c.EndedEarlyAt
	}
	return &c.EndsAt
}

// OpenedAt is the first instant at which the campaign could sell. A start before publication means "at once".
func (c *Campaign) OpenedAt() time.Time {
	public := c.CreatedAt
	if c.PublishedAt != nil {
		public = *c.PublishedAt
	}
	if public.After(c.StartsAt) {
		return public
	}
	return c.StartsAt
}

// SaleAt is where the voucher's sale stands. It follows the campaign, but ends early if the codes' validity does.
func (v *Voucher) SaleAt(now time.Time) domain.CampaignStatus {
	if v.Phase != domain.PhaseDraft && v.LapsedAt(now) {
		return domain.CampaignEnded
	}
	return domain.StatusAt(now, v.Phase, v.StartsAt, v.EndsAt)
}

// LapsedAt reports whether a code that was sold now could never be used.
func (v *Voucher) LapsedAt(now time.Time) bool {
	return v.ValidUntil != nil && !now.Before(*v.ValidUntil)
}

// LapsedAt reports whether the order's validity is over.
func (o *Order) LapsedAt(now time.Time) bool {
	return o.ValidUntil != nil && !now.Before(*o.ValidUntil)
}

// InitialStock is the stock that was set up: what a draft has now, and what any other had when it became public.
func (v *Voucher) InitialStock() int {
	if v.PublishedStock != nil {
		return *v.PublishedStock
	}
	return v.Stock
}

// StatusAt is where the voucher stands. One that takes entries to a draw is on sale, whatever its stock.
func (v *Voucher) StatusAt(now time.Time) domain.VoucherStatus {
	switch sale := v.SaleAt(now); {
	case sale != domain.CampaignLive:
		return domain.VoucherStatus(sale)
	case v.SoldOut() && (v.DrawAt == nil || !now.Before(*v.DrawAt)):
		return domain.VoucherSoldOut
	}
	return domain.VoucherOnSale
}

// SoldOut reports whether a walk-up buyer would find no unit. While anyone queues, free units are theirs.
func (v *Voucher) SoldOut() bool { return v.Remaining == 0 || v.Waiting > 0 }

// AwaitsDraw reports whether the voucher goes by a draw that is not over.
func (v *Voucher) AwaitsDraw() bool { return v.Allocation == domain.Draw && !v.Drawn }

// Orders counts the voucher's orders of every state.
func (v *Voucher) Orders() int { return v.Pending + v.Confirmed + v.Redeemed + v.Cancelled + v.Expired }

// Price is what a buyer pays now.
func (v *Voucher) Price() domain.Money { return domain.MoneyOf(v.PriceMinor, v.Currency) }

// FaceValue is what the voucher is worth at the till.
func (v *Voucher) FaceValue() *domain.Money { return domain.MoneyOrNil(v.FaceMinor, v.FaceCurrency) }

// Price is what the order was sold for.
func (o *Order) Price() domain.Money { return domain.MoneyOf(o.PriceMinor, o.Currency) }

// FaceValue is what the order is worth at the till.
func (o *Order) FaceValue() *domain.Money { return domain.MoneyOrNil(o.FaceMinor, o.FaceCurrency) }

// Code is the order's code as its buyer sees it, or nil while it has none that counts.
func (o *Order) Code() *string {
	if !o.Status.HasCode() || o.CodeKey == nil {
		return nil
	}
	var imported string
	if o.CodeText != nil {
		imported = *o.CodeText
	}
	return new(domain.DisplayCode(*o.CodeKey, imported))
}

// ExpiresAt is when a pending order loses its unit, or when an expired one lost it.
func (o *Order) ExpiresAt() *time.Time {
	if o.Status == domain.Expired {
		return o.ExpiredAt
	}
	return o.HeldUntil
}

// Amount is the sum reported.
func (p *Payment) Amount() domain.Money { return domain.MoneyOf(p.AmountMinor, p.Currency) }
