package sales

import (
	"context"
	"slices"

	"doorbuster/ent"
	"doorbuster/ent/membership"
	"doorbuster/internal/domain"
)

// place is a merchant at whose till a code is shown, with the groups that it is in. Its ID is 0 for none.
type place struct {
	merchantID int64
	groups     []int64
}

// findPlace reads a merchant's groups. An unknown merchant is in none, and so accepts nothing.
func findPlace(ctx context.Context, client *ent.Client, merchantID int64) (place, error) {
	at := place{merchantID: merchantID}
	if merchantID == 0 {
		return at, nil
	}
	err := client.Membership.Query().Where(membership.MerchantID(merchantID)).
		Select(membership.FieldGroupID).Scan(ctx, &at.groups)
	return at, err
}

// accepts reports whether a voucher is for this merchant, or for one of its groups.
func (p place) accepts(v *ent.Voucher) bool {
	return v.MerchantID != nil && *v.MerchantID == p.merchantID ||
		v.MerchantGroupID != nil && slices.Contains(p.groups, *v.MerchantGroupID)
}

// served reports whether an order was redeemed here.
func (p place) served(o *ent.Order) bool {
	return o.RedeemedMerchantID != nil && *o.RedeemedMerchantID == p.merchantID
}

// merchantOfRedemption gives the merchant to record when a voucher is redeemed here, which may be none.
func (p place) merchantOfRedemption(v *ent.Voucher) (*int64, error) {
	switch {
	case v.MerchantGroupID == nil:
		return v.MerchantID, nil
	case p.merchantID == 0:
		return nil, domain.Invalid("merchantId", "merchants.merchantNeeded")
	}
	return &p.merchantID, nil
}

// refuses reports whether an order is another merchant's. A caller who is tied to no merchant may take a voucher that
// is for none, whichever merchant they name.
func (p place) refuses(who domain.Caller, v *ent.Voucher, o *ent.Order) bool {
	forNone := v.MerchantID == nil && v.MerchantGroupID == nil
	return p.merchantID != 0 && !p.accepts(v) && !p.served(o) && (who.MerchantID != 0 || !forNone)
}
