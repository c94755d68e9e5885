package orders

import (
	"context"

	"doorbuster/ent/order"
	"doorbuster/ent/payment"
	"doorbuster/ent/predicate"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// CountRefundsDue counts the payments that are owed back on the orders that the caller may see. An order can have several.
func (s *Service) CountRefundsDue(ctx context.Context, who domain.Caller) (int, error) {
	where, err := Where(who, domain.OrderFilter{RefundDue: new(true)})
	if err != nil {
		return 0, err
	}
	// Orders with a refund due have an index, and payments of one status have none.
	ofOrders := among(payment.FieldOrderID, order.Table, order.FieldID, where...)
	n, err := s.db.Payment.Query().Where(payment.StatusEQ(domain.RefundDue), predicate.Payment(ofOrders)).Count(ctx)
	return n, database.Explain(err)
}
