package domain

import "time"

// CampaignInput is a new campaign, as it was sent.
type CampaignInput struct {
	ExternalID  *string
	Name        string
	Description string
	StartsAt    time.Time
	EndsAt      time.Time
	TimeZone    string
	Allocation  Allocation
	DrawAt      *time.Time
	WaitingList bool
	InvitedOnly bool
	CheckoutURL *string
	PictureID   *int64
	Vouchers    []*VoucherInput

	SeriesID      *int64
	PerBuyerLimit *int
}

// VoucherInput is a new voucher, as it was sent.
type VoucherInput struct {
	MerchantID    *int64
	Title         string
	Description   string
	Price         Money
	FaceValue     *Money
	Stock         int
	PerBuyerLimit int
	HoldSeconds   int
	ValidFrom     *time.Time
	ValidUntil    *time.Time
	CodeSource    CodeSource
	PictureID     *int64

	MerchantGroupID  *int64
	ValidDays        *int
	Hours            []*Hours
	MinimumSpend     *Money
	ReturnWhenLapsed bool
	BuyerMayReturn   bool
}

// OrderFilter narrows a list or an export of orders. A nil field lets all through.
type OrderFilter struct {
	SeriesID         *int64
	CampaignID       *int64
	VoucherID        *int64
	MerchantID       *int64
	BuyerID          *string
	Status           []OrderStatus
	RefundDue        *bool
	PaymentReference *string
	PaidFrom         *time.Time
	PaidUntil        *time.Time
	RedeemedFrom     *time.Time
	RedeemedUntil    *time.Time

	// SharedPaymentReference asks whether the payment that confirmed the order confirmed another too.
	SharedPaymentReference *bool
}
