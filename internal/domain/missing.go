package domain

// Missing makes a NotFound error for the field that named the thing.
func Missing(field, en, zh string) *Error {
	return (&Error{Code: NotFound, Text: Text{"There is no such " + en + ".", "找不到该" + zh + "。"}}).At(field)
}

// NoCampaign is Missing for a campaign.
func NoCampaign(field string) *Error { return Missing(field, "campaign", "活动") }

// NoVoucher is Missing for a voucher.
func NoVoucher(field string) *Error { return Missing(field, "voucher", "优惠券") }

// NoMerchant is Missing for a merchant.
func NoMerchant(field string) *Error { return Missing(field, "merchant", "商户") }
