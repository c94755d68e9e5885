// Package orders finds and lists orders. It changes none.
package orders

import (
	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/database"
)

// Service reads orders.
type Service struct {
	db        *database.DB
	sharing   *coalesce.Group[int64, bool]
	ownOrders *coalesce.Group[ownKey, ownOrders]
}

// New makes a Service.
func New(db *database.DB) *Service {
	s := &Service{db: db}
	s.sharing = coalesce.ByKey(sharingLimits, s.readSharing)
	s.ownOrders = coalesce.New(ownLimits, s.readOwnOrders)
	return s
}

// Code is what the buyer shows at the till, or nil if the order has none that counts or the caller may not read it.
func Code(who domain.Caller, o *ent.Order) *string {
	if !who.SeesCodes() || who.IsBuyer() && who.BuyerID != o.BuyerID {
		return nil
	}
	return o.Code()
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
