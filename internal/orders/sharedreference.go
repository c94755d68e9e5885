package orders

import (
	"context"
	"time"

	"doorbuster/ent/order"
	"doorbuster/ent/predicate"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/database"
)

// An accepted payment has no refusal, also after it has been refunded. Nothing is stored about sharing, so two
// reports that arrive together on two servers cannot miss each other. The shares of one payment for several orders
// count as one.
const (
	// hasSharedReference looks up one order's payments, and suits a few orders or a filter that most orders pass.
	hasSharedReference = `EXISTS (SELECT 1 FROM payments AS own JOIN payments AS other ON other.reference = own.reference
		WHERE own.order_id = orders.id AND own.refusal = '' AND other.refusal = ''
			AND coalesce(other.first_order_id, other.order_id) <> coalesce(own.first_order_id, own.order_id))`
	// amongSharedReferences finds all such orders in one pass over the payments.
	amongSharedReferences = `orders.id IN (SELECT order_id FROM payments WHERE refusal = '' AND reference IN
		(SELECT reference FROM payments WHERE refusal = '' GROUP BY reference
			HAVING min(coalesce(first_order_id, order_id)) <> max(coalesce(first_order_id, order_id))))`
)

var sharingLimits = coalesce.Limits{Size: 2000, Timeout: 2500 * time.Millisecond, Linger: time.Millisecond}

// SharesPaymentReference reports whether the payment reference that confirmed an order confirmed another too.
func (s *Service) SharesPaymentReference(orderID int64) (bool, error) { return s.sharing.Do(orderID) }

func (s *Service) readSharing(ctx context.Context, orderIDs []int64) (map[int64]bool, error) {
	ids, err := s.db.Order.Query().Where(database.In(order.FieldID, orderIDs), database.Literal(hasSharedReference)).IDs(ctx)
	sharing := make(map[int64]bool, len(ids))
	for _, id := range ids {
		sharing[id] = true
	}
	return sharing, database.Explain(err)
}

func sharingReference(wanted bool) predicate.Order {
	if wanted {
		return database.Literal(amongSharedReferences)
	}
	return database.Literal("NOT " + hasSharedReference)
}
