package sales_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestCodesAreFoundByFoldedCaseAndExactKeysFirst(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale, orderOf := s.Sale(nil, nil), map[string]string{}
		keys := map[string]string{"grüße1": domain.CodeKey("grüße1"), "straße5": "STRAßE5", "STRASSE5": "STRASSE5"}
		for text, key := range keys {
			orderOf[text] = s.Buyer(text).Buy(sale.VoucherID, "a").OrderID
			require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
				return tx.Order.UpdateOneID(number(orderOf[text])).SetCodeKey(key).Exec(t.Context())
			}))
		}
		for typed, text := range map[string]string{
			"GRÜSSE1": "grüße1", "GRÜẞE1": "grüße1", "grüße1": "grüße1", "Straße5": "straße5", "strasse5": "STRASSE5",
		} {
			found := s.As(domain.Cashier).Must(`query($code: String!) { orderByCode(code: $code) { id } }`, vars{"code": typed})
			assert.Equal(t, orderOf[text], found.String("orderByCode.id"), typed)
		}
	})
}

func TestABurstAtTheTillIsLimitedOnlyInItsWrongCodes(t *testing.T) {
	eachAlone(t, func(t *testing.T, s *apptest.Shop) {
		code, till := s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "a").VoucherCode, s.As(domain.Cashier)
		right := atOnce(40, func(int) domain.Code { return redeem(till, code, "same").Code() })
		assert.Equal(t, map[domain.Code]int{won: 40}, right)
		wrong := atOnce(60, func(int) domain.Code { return redeem(till, domain.NewCode(), nil).Code() })
		assert.Equal(t, map[domain.Code]int{domain.NotFound: 20, domain.RateLimited: 40}, wrong)
		assert.Equal(t, domain.RateLimited, redeem(till, code, "same").Code())
	})
}

func TestABrokenCodePoolFailsNoOtherVoucher(t *testing.T) {
	eachIdle(t, func(t *testing.T, a *app.App, _ *apptest.Clock) {
		before, broken, after := openSale(t, a, 1, 1), openSale(t, a, 1, 1), openSale(t, a, 1, 1)
		require.NoError(t, a.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			return tx.Voucher.UpdateOne(broken).SetCodeSource(domain.Imported).SetPriceMinor(0).Exec(t.Context())
		}))
		results, err := a.Sales.BuyInOneBatch(t.Context(), asBuyer("kim"), before.ID, broken.ID, after.ID)
		require.NoError(t, err)
		assert.NoError(t, results[0])
		assert.ErrorContains(t, results[1], "without an imported code")
		assert.NoError(t, results[2])
		assert.Equal(t, 2, a.DB.Order.Query().CountX(t.Context()))
	})
}

func TestAPastedBuyerIDFindsTheBuyerWithoutMergingTwo(t *testing.T) {
	eachIdle(t, func(t *testing.T, a *app.App, _ *apptest.Clock) {
		v := openSale(t, a, 5, 1)
		for _, id := range []string{"ann", "ann\u200b"} {
			require.Equal(t, won, codeOf(a.Sales.Purchase(t.Context(), asBuyer(id), v.ID, "a")))
		}
		for typed, want := range map[string]string{"ann": "ann", "ann\u200b": "ann\u200b", "\u200eann": "ann"} {
			page, err := a.Orders.List(t.Context(), domain.System(), domain.OrderFilter{BuyerID: &typed}, domain.PageRequest{First: 5})
			require.NoError(t, err)
			require.Len(t, page.Rows, 1)
			assert.Equal(t, want, page.Rows[0].BuyerID)
		}
		own, err := a.Orders.List(t.Context(), asBuyer("ann\u200e"), domain.OrderFilter{}, domain.PageRequest{First: 5})
		require.NoError(t, err)
		assert.Empty(t, own.Rows, "a buyer's own ID is never corrected into another's")
	})
}
