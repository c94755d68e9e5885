package orders_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

func TestRefundsDueAreCountedByPayment(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		store(t, db, tinyOrders)
		require.NoError(t, db.Tx(t.Context(), func(tx *ent.Tx) error {
			for i, status := range []domain.PaymentStatus{domain.RefundDue, domain.RefundDue, domain.Refunded} {
				err := tx.Payment.Create().SetOrderID(firstID).SetReference(fmt.Sprint("late-", i)).SetStatus(status).
					SetAmountMinor(100).SetCurrency("USD").SetRefusal(domain.PaymentTooLate).
					SetReportedAt(opening).SetReportedBy("shop").Exec(t.Context())
				if err != nil {
					return err
				}
			}
			return nil
		}))

		who := domain.System()
		n, err := orders.New(db).CountRefundsDue(t.Context(), who)
		require.NoError(t, err)
		require.Equal(t, 2, n)

		who.MerchantID = merchant
		n, err = orders.New(db).CountRefundsDue(t.Context(), who)
		require.NoError(t, err)
		require.Zero(t, n, "the order is not this merchant's")
	})
}
