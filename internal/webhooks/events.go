package webhooks

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/database"
)

// The event types.
const (
	OrderCreated   = "order.created"
	OrderConfirmed = "order.confirmed"
	OrderCancelled = "order.cancelled"
	OrderExpired   = "order.expired"
	OrderRefunded  = "order.refunded"
	OrderRedeemed  = "order.redeemed"
	OrderRefundDue = "order.refund_due"
	VoucherSoldOut = "voucher.sold_out"
)

// Event is something that happened, with its rows as they were just then.
type Event struct {
	Type    string
	At      time.Time
	Voucher *ent.Voucher
	// Order is nil for an event about the voucher itself.
	Order    *ent.Order
	Payments []ent.Payment
}

// Store queues each event for the receivers that want it, in the transaction that causes it.
func Store(ctx context.Context, db *database.DB, tx *ent.Tx, events []Event) error { return nil }
