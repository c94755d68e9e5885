package verify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/verify"
)

func TestEachKindOfDamageIsFound(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		free := s.Sale(nil, apptest.Vars{"perBuyerLimit": 2})
		s.Buyer("kim").Buy(free.VoucherID, "a").OK()
		s.Buyer("kim").Buy(free.VoucherID, "b").OK()
		s.Buyer("kim").Buy(s.Sale(nil, apptest.Vars{"price": apptest.Money("1", "USD")}).VoucherID, "a").OK()
		s.Stop()
		check := func(statement string) string {
			require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
				_, err := tx.ExecContext(t.Context(), statement)
				return err
			}))
			report, err := verify.Check(t.Context(), s.App.DB)
			require.NoError(t, err)
			return strings.Join(report.Problems, "\n")
		}
		found := check("SELECT 1")
		require.Empty(t, found)

		const entries = "INSERT INTO entries (voucher_id, buyer_id, turn, status, place, created_at) SELECT id, "
		// The damage adds up, so each finding must be new.
		for _, step := range [][2]string{
			{"UPDATE vouchers SET per_buyer_limit = 1", "has 2 live orders of voucher"},
			{"UPDATE vouchers SET next_expiry = NULL", "would never expire"},
			{"UPDATE vouchers SET expired = 1", "keeps counts of orders by state that differ"},
			{"UPDATE vouchers SET code_source = 'IMPORTED'", "has 0 unused imported codes for 8 units"},
			{"INSERT INTO pool_codes (upload_id, voucher_id, code_key, code_text, order_id) VALUES (1, 1, 'X', 'x', 5)", "to order 5, which does not have it"},
			{"UPDATE orders SET code_key = NULL", "is CONFIRMED, but has no code"},
			{"UPDATE orders SET code_key = 'Y' WHERE status = 'PENDING'", "is PENDING, but has a code"},
			{"UPDATE orders SET price_minor = 1", "has 0 accepted payments"},
			{"UPDATE orders SET refund_due = true", "whether a refund is due"},
			{"UPDATE orders SET source = 'DRAW'", "belongs to 0 entries"},
			{entries + "'lee', 1, 'WAITING', 1, starts_at FROM vouchers", "counts 0 waiting in its queue, but 1 are"},
			{"UPDATE vouchers SET queue_head = 1", "has gone past it"},
			{entries + "'max', 1, 'SERVED', 2, starts_at FROM vouchers", "has no order from it"},
			{"DELETE FROM orders WHERE idempotency_key = 'b'", "has a stock of 10, but 8 remaining and 1 live orders"},
			{"UPDATE orders SET voucher_id = voucher_id + 100", "which does not exist"},
		} {
			assert.NotContains(t, found, step[1])
			found = check(step[0])
			assert.Contains(t, found, step[1])
		}
		assert.NotContains(t, found, "kim")
		assert.NotContains(t, found, "%!")
	})
}
