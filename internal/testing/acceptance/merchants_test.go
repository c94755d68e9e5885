package acceptance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func addMerchant(s *apptest.Shop, name string) *apptest.Answer {
	return s.As(domain.Manager).Do(`mutation($name: String!) { createMerchant(name: $name) { merchant { id } userErrors { code message field } } }`, apptest.Vars{"name": name})
}

func TestMerchantsAreNamedOnceAndKeptWhileInUse(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		manager := s.As(domain.Manager)
		rename := func(id, name string) *apptest.Answer {
			return manager.Do(`mutation($id: ID!, $name: String!) { renameMerchant(id: $id, name: $name) { userErrors { code message field } } }`, apptest.Vars{"id": id, "name": name})
		}
		cafe := addMerchant(s, "Cafe").OK().String("createMerchant.merchant.id")
		addMerchant(s, "bakery").OK()
		assertRefusedAt(t, addMerchant(s, " Cafe "), domain.AlreadyExists, "name")
		assertRefusedAt(t, rename(cafe, "bakery"), domain.AlreadyExists, "name")
		assertRefusedAt(t, rename("99", "Deli"), domain.NotFound, "id")
		for _, bad := range []string{" ", "a\x00", strings.Repeat("a", 201)} {
			assertRefusedAt(t, addMerchant(s, bad), domain.InvalidInput, "name")
			assertRefusedAt(t, rename(cafe, bad), domain.InvalidInput, "name")
		}

		sale := s.Sale(nil, apptest.Vars{"merchantId": cafe})
		rename(cafe, "Corner Cafe").OK()
		assert.Equal(t, []string{"bakery", "Corner Cafe"}, manager.Must(`{ merchants { name } }`, nil).Strings("merchants.*.name"))
		assert.Equal(t, "Corner Cafe", s.Anonymous().Must(`{ vouchers { nodes { merchant { name } } } }`, nil).String("vouchers.nodes.0.merchant.name"))
		assertRefusedAt(t, deleteFromCatalogue(s, "Merchant", cafe), domain.InvalidState, "id")

		editVoucher(s, sale.VoucherID, apptest.Vars{"merchantId": nil}).OK()
		owner := s.As(domain.Owner)
		key := owner.Must(`mutation($id: ID!) { createApiKey(name: "till", role: CASHIER, merchantId: $id) { apiKey { id } } }`, apptest.Vars{"id": cafe})
		assertRefusedAt(t, deleteFromCatalogue(s, "Merchant", cafe), domain.InvalidState, "id")
		owner.Must(`mutation($id: ID!) { revokeApiKey(id: $id) { userErrors { code } } }`, apptest.Vars{"id": key.String("createApiKey.apiKey.id")})
		deleteFromCatalogue(s, "Merchant", cafe).OK()
		assert.Equal(t, []string{"merchant.deleted", "merchant.renamed", "merchant.created", "merchant.created"},
			manager.Must(`{ auditLog(subjectType: "merchant") { nodes { action } } }`, nil).Strings("auditLog.nodes.*.action"))
	})
}
