// Package orders finds and lists orders. It changes none.
package orders

import (
	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// Service reads orders.
type Service struct{ db *database.DB }

// New makes a Service.
func New(db *database.DB) *Service { return &Service{db} }

// Code is what the buyer shows at the till, or nil if the order has none that counts or the caller may not read it.
func Code(who domain.Caller, o *ent.Order) *string {
	switch {
	case !who.SeesCodes() || who.IsBuyer() && who.BuyerID != o.BuyerID || !o.Status.HasCode() || o.CodeKey == nil:
		return nil
	case o.CodeText != nil:
		return o.CodeText
	}
	return new(domain.FormatCode(*o.CodeKey))
}

// Visible reports whether an order exists for the caller. It asks for the voucher only if that can matter.
func Visible(who domain.Caller, o *ent.Order, voucherByID func(int64) (*ent.Voucher, error)) (bool, error) {
	if !who.IsStaff() && (!who.IsBuyer() || who.BuyerID != o.BuyerID) {
		return false, nil
	}
	if who.CampaignID == 0 && who.MerchantID == 0 {
		return true, nil
	}
	v, err := voucherByID(o.VoucherID)
	return v != nil && who.Reaches(v.CampaignID) && who.Serves(v.MerchantID), err
}
