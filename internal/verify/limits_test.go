package verify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/verify"
)

func TestDamageToSharedLimitsAndQuantitiesIsFound(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(apptest.Vars{"perBuyerLimit": 3}, apptest.Vars{"perBuyerLimit": 2, "price": apptest.Money("1", "USD")})
		ids := s.Buyer("kim@example.com").Must(`mutation($id: ID!) {
			r: purchaseVoucher(voucherId: $id, idempotencyKey: "a", quantity: 2) { orders { id } } }`,
			apptest.Vars{"id": sale.VoucherID}).Strings("r.orders.*.id")
		s.As(domain.Shop).Must(`mutation($ids: [ID!]!) {
			confirmPayments(orderIds: $ids, reference: "a", amount: {amount: "2", currency: "USD"}) { userErrors { code } } }`,
			apptest.Vars{"ids": ids})
		s.Buyer("kim+2@example.com").Buy(sale.VoucherID, "a").OK()
		s.Stop()

		found := ""
		for _, step := range [][2]string{
			{"UPDATE limit_slots SET campaign_slot = campaign_slot + 10", "a slot past a shared limit"},
			{"UPDATE campaigns SET per_buyer_limit = 1", "other shared limits than its campaign"},
			{"UPDATE vouchers SET campaign_limit = 1", "has 2 live orders in campaign"},
			{"UPDATE limit_slots SET campaign_slot = NULL", "lacks its slot"},
			{"UPDATE limit_slots SET id = id - 1000000", "is not live, but has a slot"},
			{"UPDATE vouchers SET by_mailbox_since = starts_at", "The mailbox of order"},
			{"UPDATE orders SET unit = 3 WHERE unit = 2", "one of them is missing"},
			{"UPDATE payments SET amount_minor = 200", "is not its price"},
		} {
			require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
				_, err := tx.ExecContext(t.Context(), step[0])
				return err
			}))
			report, err := verify.Check(t.Context(), s.App.DB)
			require.NoError(t, err)
			assert.NotContains(t, found, step[1])
			found = strings.Join(report.Problems, "\n")
			assert.Contains(t, found, step[1])
		}
		assert.NotContains(t, found, "%!")
	})
}
