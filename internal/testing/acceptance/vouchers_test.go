package acceptance_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const updateVoucherMutation = `mutation($id: ID!, $changes: VoucherChanges!, $ifVersion: Int) {
	updateVoucher(id: $id, changes: $changes, ifVersion: $ifVersion) {
		voucher { title stock remaining version faceValue { amount } validUntil merchant { name } } userErrors { code message field } } }`

func addVoucher(s *apptest.Shop, campaignID string, input apptest.Vars) *apptest.Answer {
	return s.As(domain.Manager).Do(`mutation($id: ID!, $input: VoucherInput!) { createVoucher(campaignId: $id, input: $input) {
		voucher { id price { amount currency } } userErrors { code message field } } }`, apptest.Vars{"id": campaignID, "input": input})
}

func editVoucher(s *apptest.Shop, id string, changes apptest.Vars) *apptest.Answer {
	return s.As(domain.Manager).Do(updateVoucherMutation, apptest.Vars{"id": id, "changes": changes})
}

func TestVoucherFormLoadedBeforeSalesDoesNotRestoreStock(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, manager := s.Sale(nil, nil), s.As(domain.Manager)
		form := manager.Must(`query($id: ID!) { voucher(id: $id) { version } }`, apptest.Vars{"id": sale.VoucherID})
		for i := range 3 {
			s.Buyer(fmt.Sprint(i)).Buy(sale.VoucherID, "k").OK()
		}
		save := apptest.Vars{"id": sale.VoucherID, "ifVersion": form.Int("voucher.version"), "changes": apptest.Vars{"title": "Latte"}}
		assert.JSONEq(t, `{"title": "Latte", "stock": 10, "remaining": 7, "version": 2, "faceValue": null, "validUntil": null, "merchant": null}`,
			manager.Must(updateVoucherMutation, save).JSON("updateVoucher.voucher"))
		assertRefusedAt(t, manager.Do(updateVoucherMutation, save), domain.StaleVersion, "ifVersion")
	})
}

func TestVoucherEditsInMidSaleLoseNoUnit(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, apptest.Vars{"stock": 100})
		var everyone sync.WaitGroup
		for i := range 40 {
			everyone.Go(func() { assert.NotEmpty(t, s.Buyer(fmt.Sprint(i)).Buy(sale.VoucherID, "k").OrderID) })
			if i%8 == 0 {
				everyone.Go(func() { assert.Empty(t, editVoucher(s, sale.VoucherID, apptest.Vars{"title": fmt.Sprint(i)}).Code()) })
				everyone.Go(func() { assert.Empty(t, editCampaign(s, sale.CampaignID, apptest.Vars{"name": fmt.Sprint(i)}).Code()) })
			}
		}
		everyone.Wait()
		assert.Equal(t, 60, s.Remaining(sale.VoucherID))
	})
}

func TestVoucherEditsLeaveOrdersTheirTerms(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, kim := s.Sale(nil, apptest.Vars{"perBuyerLimit": 3, "faceValue": apptest.Money("5", "USD"), "validUntil": "2099-01-01T00:00:00Z"}), s.Buyer("kim")
		editVoucher(s, sale.VoucherID, apptest.Vars{"perBuyerLimit": 2}).OK()
		kim.Buy(sale.VoucherID, "first").OK()
		assertRefusedAt(t, editVoucher(s, sale.VoucherID, apptest.Vars{"perBuyerLimit": 1}), domain.InvalidState, "changes.perBuyerLimit")
		editVoucher(s, sale.VoucherID, apptest.Vars{"title": "Tea", "price": apptest.Money("300", "JPY"), "faceValue": nil, "validUntil": nil}).OK()
		kim.Buy(sale.VoucherID, "second").OK()
		assert.JSONEq(t, `[
			{"title": "Tea", "price": {"amount": "300", "currency": "JPY"}, "faceValue": null, "validUntil": null},
			{"title": "Coffee", "price": {"amount": "0.00", "currency": "USD"}, "faceValue": {"amount": "5.00"}, "validUntil": "2099-01-01T00:00:00Z"}]`,
			kim.Must(`{ orders { nodes { title price { amount currency } faceValue { amount } validUntil } } }`, nil).JSON("orders.nodes"))
	})
}

func TestVoucherPricesAreStoredInMinorUnitsAndShownAsTyped(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Draft(nil, nil)
		for minor, price := range map[int64]apptest.Vars{
			820: apptest.Money("8.20", "USD"), 5800: apptest.Money("5800", "JPY"), 1250: apptest.Money("1.250", "KWD"),
			999_999_999_999_999: apptest.Money("9999999999999.99", "USD"),
		} {
			made := addVoucher(s, sale.CampaignID, overlaid(plainVoucher("Tea"), apptest.Vars{"price": price})).OK()
			assert.Equal(t, price, made.Get("createVoucher.voucher.price"))
			assert.Equal(t, minor, s.App.DB.Voucher.GetX(t.Context(), made.ID("createVoucher.voucher.id")).PriceMinor)
		}
	})
}
