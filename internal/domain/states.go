package domain

import (
	"slices"
	"strings"
)

// Phase is what staff have done with a campaign. With the clock it gives a CampaignStatus.
type Phase string

// The phases.
const (
	PhaseDraft     Phase = "DRAFT"
	PhasePublished Phase = "PUBLISHED"
	PhasePaused    Phase = "PAUSED"
	PhaseEnded     Phase = "ENDED"
)

// Values lists the phases.
func (Phase) Values() []string { return names(PhaseDraft, PhasePublished, PhasePaused, PhaseEnded) }

// CampaignStatus is where a campaign stands at one instant.
type CampaignStatus string

// The campaign statuses.
const (
	CampaignDraft     CampaignStatus = "DRAFT"
	CampaignScheduled CampaignStatus = "SCHEDULED"
	CampaignLive      CampaignStatus = "LIVE"
	CampaignPaused    CampaignStatus = "PAUSED"
	CampaignEnded     CampaignStatus = "ENDED"
)

// Values lists the campaign statuses.
func (CampaignStatus) Values() []string {
	return names(CampaignDraft, CampaignScheduled, CampaignLive, CampaignPaused, CampaignEnded)
}

// VoucherStatus is where a voucher stands at one instant.
type VoucherStatus string

// The voucher statuses.
const (
	VoucherDraft     VoucherStatus = "DRAFT"
	VoucherScheduled VoucherStatus = "SCHEDULED"
	VoucherOnSale    VoucherStatus = "ON_SALE"
	VoucherSoldOut   VoucherStatus = "SOLD_OUT"
	VoucherPaused    VoucherStatus = "PAUSED"
	VoucherEnded     VoucherStatus = "ENDED"
)

// Values lists the voucher statuses.
func (VoucherStatus) Values() []string {
	return names(VoucherDraft, VoucherScheduled, VoucherOnSale, VoucherSoldOut, VoucherPaused, VoucherEnded)
}

// Allocation is how a campaign hands out its units.
type Allocation string

// The allocations.
const (
	FirstCome Allocation = "FIRST_COME"
	Draw      Allocation = "DRAW"
)

// Values lists the allocations.
func (Allocation) Values() []string { return names(FirstCome, Draw) }

// CodeSource is where a voucher's codes come from.
type CodeSource string

// The code sources.
const (
	Generated CodeSource = "GENERATED"
	Imported  CodeSource = "IMPORTED"
)

// Values lists the code sources.
func (CodeSource) Values() []string { return names(Generated, Imported) }

// OrderStatus is where an order stands.
type OrderStatus string

// The order statuses.
const (
	Pending   OrderStatus = "PENDING"
	Confirmed OrderStatus = "CONFIRMED"
	Redeemed  OrderStatus = "REDEEMED"
	Cancelled OrderStatus = "CANCELLED"
	Expired   OrderStatus = "EXPIRED"
)

// Values lists the order statuses.
func (OrderStatus) Values() []string { return names(Pending, Confirmed, Redeemed, Cancelled, Expired) }

// Live reports whether an order in this state holds a unit and one of its buyer's slots.
func (s OrderStatus) Live() bool { return s == Pending || s.HasCode() }

// HasCode reports whether an order in this state has a code that counts.
func (s OrderStatus) HasCode() bool { return s == Confirmed || s == Redeemed }

// OrderSource is how an order came about.
type OrderSource string

// The order sources.
const (
	FromPurchase    OrderSource = "PURCHASE"
	FromDraw        OrderSource = "DRAW"
	FromWaitingList OrderSource = "WAITING_LIST"
	FromGrant       OrderSource = "GRANT"
)

// Values lists the order sources.
func (OrderSource) Values() []string {
	return names(FromPurchase, FromDraw, FromWaitingList, FromGrant)
}

// PaymentStatus is what became of a payment.
type PaymentStatus string

// The payment statuses.
const (
	Accepted  PaymentStatus = "ACCEPTED"
	RefundDue PaymentStatus = "REFUND_DUE"
	Refunded  PaymentStatus = "REFUNDED"
	Voided    PaymentStatus = "VOIDED"
)

// Values lists the payment statuses.
func (PaymentStatus) Values() []string { return names(Accepted, RefundDue, Refunded, Voided) }

// EntryStatus is where an entry in a voucher's queue stands.
type EntryStatus string

// The entry statuses.
const (
	EntryWaiting EntryStatus = "WAITING"
	EntryServed  EntryStatus = "SERVED"
	EntryLeft    EntryStatus = "LEFT"
	EntryClosed  EntryStatus = "CLOSED"
)

// Values lists the entry statuses.
func (EntryStatus) Values() []string { return names(EntryWaiting, EntryServed, EntryLeft, EntryClosed) }

// QueueKind is what a voucher's queue is taking entries for.
type QueueKind string

// The queue kinds.
const (
	QueueDraw        QueueKind = "DRAW"
	QueueWaitingList QueueKind = "WAITING_LIST"
)

// DeliveryStatus is where a webhook delivery stands.
type DeliveryStatus string

// The delivery statuses.
const (
	DeliveryPending   DeliveryStatus = "PENDING"
	DeliveryDelivered DeliveryStatus = "DELIVERED"
	DeliveryFailed    DeliveryStatus = "FAILED"
)

// Values lists the delivery statuses.
func (DeliveryStatus) Values() []string {
	return names(DeliveryPending, DeliveryDelivered, DeliveryFailed)
}

func names[T ~string](values ...T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}

// Enum is a string type that lists its values.
type Enum interface {
	~string
	Values() []string
}

// CheckEnum refuses values that their type does not list. GraphQL validation lets a variable through in any case.
func CheckEnum[T Enum](field string, values ...T) *Error {
	for _, value := range values {
		if !slices.Contains(value.Values(), string(value)) {
			return Invalid(field, "common.notOneOf", "Choices", strings.Join(value.Values(), ", "))
		}
	}
	return nil
}
