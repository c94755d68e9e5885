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

// SaleAt is where the voucher's campaign stands.
func (v *Voucher) SaleAt(now time.Time) domain.CampaignStatus {
	return domain.StatusAt(now, v.Phase, v.StartsAt, v.EndsAt)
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
	switch {
	case !o.Status.HasCode() || o.CodeKey == nil:
		return nil
	case o.CodeText != nil:
		return o.CodeText
	}
	return new(domain.FormatCode(*o.CodeKey))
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
