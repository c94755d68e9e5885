package domain

// Missing makes a NotFound error for the field that named the thing.
func Missing(field, messageID string) *Error { return NewError(NotFound, messageID).At(field) }

// NoCampaign is Missing for a campaign.
func NoCampaign(field string) *Error { return Missing(field, "common.noCampaign") }

// NoVoucher is Missing for a voucher.
func NoVoucher(field string) *Error { return Missing(field, "common.noVoucher") }

// NoMerchant is Missing for a merchant.
func NoMerchant(field string) *Error { return Missing(field, "common.noMerchant") }
