package acceptance_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/ent/poolcode"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/verify"
)

const (
	cancelForFiles = `mutation($id: ID!) { cancelOrder(orderId: $id) { userErrors { code message } } }`
	payForFiles    = `mutation($id: ID!, $reference: String!, $amount: MoneyInput!) {
		confirmPayment(orderId: $id, reference: $reference, amount: $amount) { order { code } userErrors { code message } } }`
	redeemForFiles = `mutation($code: String!) { redeemCode(code: $code) { order { id } userErrors { code message } } }`
	joinForFiles   = `mutation($id: ID!) { joinQueue(voucherId: $id) { userErrors { code message } } }`
)

func TestPoolGivesEachCodeToOneBuyerAsItWasSpelt(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, file := s.Sale(nil, emptyPool()), numberedFile("gift-Card ", 0, 20)
		importCodeFile(s, sale, "code\n"+file).OK()
		servers, codes := []*apptest.Shop{s, s.Second()}, make([]string, 40)
		var crowd sync.WaitGroup
		for i := range codes {
			crowd.Go(func() { codes[i] = servers[i%2].Buyer(fmt.Sprint("buyer", i)).Buy(sale.VoucherID, "a").VoucherCode })
		}
		crowd.Wait()
		assert.ElementsMatch(t, append(strings.Split(strings.TrimSpace(file), "\n"), make([]string, 20)...), codes)
		s.As(domain.Cashier).Must(redeemForFiles, apptest.Vars{"code": "GIFTCARD00007"})
		requireImported(t, importCodeFile(s, sale, "code\n"+file), 0, 20)
		requireSoundPools(t, s.App.DB)
	})
}

func TestPoolNeverSellsACodeThatWasSeen(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, kim := s.Sale(nil, emptyPool()), s.Buyer("kim")
		importCodeFile(s, sale, "A1\nA2").OK()
		first := kim.Buy(sale.VoucherID, "a")
		require.Equal(t, "A1", first.VoucherCode)
		assert.NotEmpty(t, kim.Do(cancelForFiles, apptest.Vars{"id": first.OrderID}).Code())
		assert.Equal(t, domain.LimitReached, kim.Buy(sale.VoucherID, "b").Code())

		s.As(domain.Manager).Must(cancelForFiles, apptest.Vars{"id": first.OrderID})
		requireImported(t, importCodeFile(s, sale, "A1\nA2"), 0, 2)
		assert.Equal(t, "A2", s.Buyer("lee").Buy(sale.VoucherID, "a").VoucherCode)
		assert.Equal(t, domain.SoldOut, s.Buyer("max").Buy(sale.VoucherID, "a").Code())
		requireSoundPools(t, s.App.DB)
	})
}

func TestPoolKeepsACodeForEachUnpaidOrder(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		price := apptest.Money("5", "USD")
		sale := s.Sale(nil, apptest.Vars{"codeSource": "IMPORTED", "stock": 0, "price": price})
		importCodeFile(s, sale, "A1\nA2\nA3").OK()
		paying, lapsing := s.Buyer("kim").Buy(sale.VoucherID, "a"), s.Buyer("lee").Buy(sale.VoucherID, "a")
		assert.Empty(t, paying.VoucherCode)
		adjust := func(delta int) domain.Code {
			return s.As(domain.Manager).Do(`mutation($id: ID!, $delta: Int!, $key: String!) {
				adjustStock(voucherId: $id, delta: $delta, idempotencyKey: $key) { userErrors { code } } }`,
				apptest.Vars{"id": sale.VoucherID, "delta": delta, "key": fmt.Sprint(delta)}).Code()
		}
		assert.Equal(t, []domain.Code{domain.InvalidInput, domain.InvalidInput, ""}, []domain.Code{adjust(1), adjust(-2), adjust(-1)})

		paid := s.As(domain.Shop).Must(payForFiles, apptest.Vars{"id": paying.OrderID, "reference": "p", "amount": price})
		assert.Contains(t, []string{"A1", "A2", "A3"}, paid.String("confirmPayment.order.code"))
		s.Buyer("lee").Must(cancelForFiles, apptest.Vars{"id": lapsing.OrderID})
		assert.Equal(t, 1, s.Remaining(sale.VoucherID), "a code that nobody saw is sold again")
		requireSoundPools(t, s.App.DB)

		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			_, err := tx.PoolCode.Delete().Where(poolcode.OrderIDIsNil()).Exec(t.Context())
			return err
		}))
		report, err := verify.Check(t.Context(), s.App.DB)
		require.NoError(t, err)
		assert.Contains(t, strings.Join(report.Problems, "\n"), "0 unused imported codes for 1 units")
	})
}

func TestImportedCodesGoToTheWaitingListFirst(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, lee := s.Sale(apptest.Vars{"waitingList": true, "endsAt": time.Now().Add(time.Hour)}, emptyPool()), s.Buyer("lee")
		importCodeFile(s, sale, "A1").OK()
		s.Buyer("kim").Buy(sale.VoucherID, "a").OK()
		lee.Must(joinForFiles, apptest.Vars{"id": sale.VoucherID})
		importCodeFile(s, sale, "A2").OK()
		assert.Equal(t, domain.SoldOut, s.Buyer("max").Buy(sale.VoucherID, "a").Code())
		apptest.Eventually(t, "the head of the queue has the code", func() bool {
			return lee.Must(`{ orders { nodes { code } } }`, nil).String("orders.nodes.0.code") == "A2"
		})
	})
}

func TestUnsoldCodesMoveToTheNextCampaign(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		last, next, manager := s.Sale(nil, emptyPool()), s.Sale(nil, emptyPool()), s.As(domain.Manager)
		importCodeFile(s, last, "code\n0001\n0002\n0003").OK()
		importCodeFile(s, last, "code\n=1+1\nb-5").OK()
		s.Buyer("kim").Buy(last.VoucherID, "a").OK()
		manager.Must(`mutation($id: ID!) { endCampaign(id: $id) { userErrors { code } } }`, apptest.Vars{"id": last.CampaignID})

		const list = `query($id: ID!, $after: String) { unsoldCodes(voucherId: $id, first: 3, after: $after) {
			nodes { code } totalCount pageInfo { endCursor } } }`
		page := manager.Must(list, apptest.Vars{"id": last.VoucherID})
		assert.JSONEq(t, `[{"code": "0002"}, {"code": "0003"}, {"code": "=1+1"}]`, page.JSON("unsoldCodes.nodes"))
		assert.Equal(t, 4, page.Int("unsoldCodes.totalCount"))
		page = manager.Must(list, apptest.Vars{"id": last.VoucherID, "after": page.String("unsoldCodes.pageInfo.endCursor")})
		assert.JSONEq(t, `[{"code": "b-5"}]`, page.JSON("unsoldCodes.nodes"))

		address := "codes.csv?lang=zh&voucherId=" + last.VoucherID
		for _, role := range []domain.Role{domain.Viewer, domain.Shop, domain.Cashier} {
			assert.Equal(t, domain.Forbidden, s.As(role).Do(list, apptest.Vars{"id": last.VoucherID}).Code())
			assert.Equal(t, http.StatusForbidden, s.As(role).Get("/export/"+address).Status)
		}
		file := fetchExport(t, manager, address)
		assert.Contains(t, importCodeFile(s, next, file).Problem().Message, "free that voucher's unsold codes")
		manager.Must(`mutation($id: ID!) { adjustStock(voucherId: $id, delta: -4, idempotencyKey: "k") { userErrors { code } } }`,
			apptest.Vars{"id": last.VoucherID})
		moved := importCodeFile(s, next, file)
		requireImported(t, moved, 4, 0)
		assert.Equal(t, []string{"0002", "0003", "=1+1", "b-5"}, moved.Strings("import.preview"))
		assert.Contains(t, importCodeFile(s, next, "0001").Problem().Message, "another voucher")
		requireSoundPools(t, s.App.DB)
	})
}
