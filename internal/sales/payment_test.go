package sales_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/ent/auditentry"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestOneReferenceOnTwoOrdersIsFlaggedOnBoth(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, priced(vars{}))
		var ids []string
		for i, payment := range [][2]string{{"basket", "8.20"}, {"basket", "8.20"}, {"own", "8.20"}, {"own", "1.00"}} {
			ids = append(ids, s.Buyer(buyerName(i)).Buy(sale.VoucherID, "a").OrderID)
			pay(s, ids[i], payment[0], payment[1], "USD")
		}
		for shared, want := range map[bool][]string{true: {ids[1], ids[0]}, false: {ids[3], ids[2]}} {
			for _, campaign := range []any{nil, sale.CampaignID} {
				list := s.As(domain.Viewer).Must(`query($f: OrderFilter) { orders(filter: $f) { totalCount nodes { id sharedPaymentReference } } }`,
					vars{"f": vars{"sharedPaymentReference": shared, "campaignId": campaign}})
				assert.Equal(t, 2, list.Int("orders.totalCount"))
				require.Equal(t, want, list.Strings("orders.nodes.*.id"))
				assert.Equal(t, shared, list.Bool("orders.nodes.0.sharedPaymentReference"))
				assert.Equal(t, shared, list.Bool("orders.nodes.1.sharedPaymentReference"))
			}
		}
	})
}

func TestAReportOfZeroMakesNoRefundDue(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		free := s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "a").OrderID
		unpaid := s.Buyer("kim").Buy(s.Sale(nil, priced(vars{})).VoucherID, "a").OrderID
		for id, want := range map[string]domain.Code{free: domain.AlreadyPaid, unpaid: domain.AmountMismatch} {
			assert.Equal(t, want, pay(s, id, "r", "0.00", "USD").Code())
			assert.False(t, readOrder(s, id).Bool("order.refundDue"))
		}
		assert.Equal(t, 2, s.App.DB.AuditEntry.Query().Where(auditentry.Action("order.payment_of_zero")).CountX(t.Context()))
		pay(s, unpaid, "r", "8.20", "USD").OK()
	})
}

func TestAWithdrawnCurrencyStillSells(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Draft(nil, priced(vars{}))
		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			return tx.Voucher.Update().SetCurrency("BGN").Exec(t.Context())
		}))
		edited := s.As(domain.Owner).Must(`mutation($id: ID!) {
			r: updateVoucher(id: $id, changes: {title: "Tea"}) { voucher { price { amount currency } } `+problem+` } }`, vars{"id": sale.VoucherID})
		assert.JSONEq(t, `{"amount": "8.20", "currency": "BGN"}`, edited.JSON("r.voucher.price"))
		id := s.Buyer("kim").Buy(s.Publish(sale).VoucherID, "a").OrderID
		assert.Equal(t, domain.InvalidInput, pay(s, id, "typo", "8.20", "BNG").Code())
		pay(s, id, "r", "8.20", "BGN").OK()
	})
}
