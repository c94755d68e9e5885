package acceptance_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/verify"
)

// supportDesk is a manager who helps buyers.
type supportDesk struct{ *apptest.Client }

func (d supportDesk) grant(voucherID, buyerID, key string) *apptest.Answer {
	return d.Do(`mutation($v: ID!, $b: String!, $k: String!) { grant: grantVoucher(voucherId: $v, buyerId: $b, idempotencyKey: $k) {
		order { id buyerId status source code grantedBy price { amount } } userErrors { code field } } }`,
		apptest.Vars{"v": voucherID, "b": buyerID, "k": key})
}

func (d supportDesk) block(buyerID, reason string) *apptest.Answer {
	return d.Do(`mutation($b: String!, $r: String!) { blockBuyer(buyerId: $b, reason: $r) { changed userErrors { code field } } }`,
		apptest.Vars{"b": buyerID, "r": reason})
}

func (d supportDesk) unblock(buyerID string) int {
	return d.Must(`mutation($b: String!) { unblockBuyer(buyerId: $b) { changed userErrors { code } } }`,
		apptest.Vars{"b": buyerID}).Int("unblockBuyer.changed")
}

func (d supportDesk) replaceLink(campaignID, buyerID, key string) *apptest.Answer {
	return d.Do(`mutation($c: ID!, $b: String!, $k: String!) {
		link: replacePersonalLink(campaignId: $c, buyerId: $b, idempotencyKey: $k) { url userErrors { code } } }`,
		apptest.Vars{"c": campaignID, "b": buyerID, "k": key})
}

func (d supportDesk) changeList(mutation, campaignID string, buyerIDs ...string) {
	d.Must(`mutation($c: ID!, $ids: [String!]!) { `+mutation+`(campaignId: $c, buyerIds: $ids) { userErrors { code } } }`,
		apptest.Vars{"c": campaignID, "ids": buyerIDs})
}

func (d supportDesk) page(buyerID string) *apptest.Answer {
	return d.Must(`query($b: String!) { buyer(buyerId: $b) { id auditSubjectId block { reason blockedBy } mailboxBlocks { buyerId }
		entries { status createdAt voucher { id } } invitations { campaign { id } linkReplacedAt } } }`, apptest.Vars{"b": buyerID})
}

func enterQueueAs(s *apptest.Shop, buyerID, voucherID string) *apptest.Answer {
	return s.Buyer(buyerID).Do(`mutation($v: ID!) { joinQueue(voucherId: $v) { userErrors { code } } }`, apptest.Vars{"v": voucherID})
}

func problemsOfVerify(t *testing.T, s *apptest.Shop) []string {
	report, err := verify.Check(t.Context(), s.App.DB)
	require.NoError(t, err)
	return report.Problems
}

func TestAGrantIsFreeFromStockAndOutsideTheLimits(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		desk, until := supportDesk{s.As(domain.Manager)}, s.Clock.Now().Add(90*24*time.Hour)
		sale := s.Sale(apptest.Vars{"perBuyerLimit": 1},
			apptest.Vars{"stock": 4, "perBuyerLimit": 1, "price": apptest.Money("5.00", "USD"), "validUntil": until})

		ids := make([]string, 8)
		var repeats sync.WaitGroup
		for i := range ids {
			repeats.Go(func() { ids[i] = desk.grant(sale.VoucherID, " Kim@Example.com\u200b", "a").String("grant.order.id") })
		}
		repeats.Wait()
		first := desk.grant(sale.VoucherID, "kim@example.com", "a").OK()
		assert.Equal(t, []string{first.String("grant.order.id")}, slices.Compact(ids))
		assert.Equal(t, 3, s.Remaining(sale.VoucherID))
		for field, want := range map[string]string{"status": "CONFIRMED", "source": "GRANT", "price.amount": "0.00"} {
			assert.Equal(t, want, first.String("grant.order."+field))
		}
		assert.NotEmpty(t, first.String("grant.order.code"))
		assert.NotEmpty(t, first.String("grant.order.grantedBy"))

		kim := s.Buyer("kim@example.com")
		bought := kim.Buy(sale.VoucherID, "a")
		bought.OK()
		assert.NotEqual(t, ids[0], bought.OrderID, "the grant used up neither the limits nor the buyer's key")
		desk.grant(sale.VoucherID, "kim@example.com", "b").OK()
		assert.Equal(t, domain.LimitReached, kim.Buy(sale.VoucherID, "b").Code())

		desk.Must(`mutation($c: ID!) { endCampaign(id: $c) { userErrors { code } } }`, apptest.Vars{"c": sale.CampaignID})
		desk.grant(sale.VoucherID, "lee", "a").OK()
		assert.Equal(t, domain.SoldOut, desk.grant(sale.VoucherID, "lee", "b").Code())
		voucherID, _ := strconv.ParseInt(sale.VoucherID, 10, 64)
		assert.Empty(t, s.App.DB.Voucher.GetX(t.Context(), voucherID).Revenue)
		assert.Empty(t, problemsOfVerify(t, s))

		assert.Equal(t, domain.NotFound, desk.grant("999999", "lee", "c").Code())
		assert.Equal(t, domain.InvalidState, desk.grant(s.Draft(nil, nil).VoucherID, "lee", "c").Code())
		assert.Equal(t, domain.InvalidInput, desk.grant(sale.VoucherID, "Lee <lee@example.com>", "c").Code())
		assert.Equal(t, domain.InvalidInput, desk.grant(sale.VoucherID, "lee", "").Code())
		s.Clock.Set(until)
		assert.Equal(t, domain.NoLongerValid, desk.grant(sale.VoucherID, "lee", "c").Code())
	})
}

func TestGrantsAndPurchasesTogetherStayWithinABuyersSlots(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	desk := supportDesk{s.As(domain.Manager)}
	sale := s.Sale(nil, apptest.Vars{"stock": 2000, "perBuyerLimit": domain.MaxPerBuyerUnits})
	voucherID, _ := strconv.ParseInt(sale.VoucherID, 10, 64)
	desk.grant(sale.VoucherID, "kim", "a").OK()
	kim := domain.Caller{Kind: domain.BuyerCaller, BuyerID: "kim"}
	_, err := s.App.Sales.PurchaseUnits(kim, voucherID, "a", domain.MaxPerBuyerUnits-1)
	require.NoError(t, err)
	assert.Equal(t, domain.LimitReached, s.Buyer("kim").Buy(sale.VoucherID, "b").Code())
	assert.Equal(t, domain.LimitReached, desk.grant(sale.VoucherID, "kim", "b").Code())
}

func TestABlockBindsEveryServerAtOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		other, desk, sale := s.Second(), supportDesk{s.As(domain.Manager)}, s.Sale(nil, apptest.Vars{"perBuyerLimit": 5})
		kim := s.Buyer("kim@example.com").On(other)
		kept := kim.Buy(sale.VoucherID, "a")
		kept.OK()

		assert.Equal(t, domain.InvalidInput, desk.block("kim@example.com", " ").Code())
		assert.Equal(t, 1, desk.block("Kim@Example.com", "Resells").OK().Int("blockBuyer.changed"))
		assert.Equal(t, domain.Blocked, kim.Buy(sale.VoucherID, "b").Code())
		assert.Equal(t, 0, desk.block("kim@example.com", "Again").OK().Int("blockBuyer.changed"))
		assert.Equal(t, kept.OrderID, kim.Buy(sale.VoucherID, "a").OrderID, "a retry still finds its order")
		assert.Equal(t, domain.Blocked, desk.grant(sale.VoucherID, "kim@example.com", "a").Code())
		assert.Equal(t, "Resells", desk.page("kim@example.com").String("buyer.block.reason"))

		tagged := s.Buyer("kim+2@example.com")
		tagged.Buy(sale.VoucherID, "a").OK()
		assert.Equal(t, []string{"kim@example.com"}, desk.page("kim+2@example.com").Strings("buyer.mailboxBlocks.*.buyerId"))
		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			return tx.Voucher.Update().SetByMailboxSince(s.Clock.Now()).Exec(t.Context())
		}))
		assert.Equal(t, domain.Blocked, tagged.Buy(sale.VoucherID, "b").Code(), "addresses that share limits share a block")

		desk.block("amy", "Never seen").OK()
		const list = `query($after: String) { blockedBuyers(first: 1, after: $after) { nodes { buyerId } totalCount pageInfo { endCursor } } }`
		firstPage := desk.Must(list, nil)
		assert.Equal(t, 2, firstPage.Int("blockedBuyers.totalCount"))
		assert.Equal(t, []string{"kim@example.com"}, desk.Must(list,
			apptest.Vars{"after": firstPage.String("blockedBuyers.pageInfo.endCursor")}).Strings("blockedBuyers.nodes.*.buyerId"))

		assert.Equal(t, []int{1, 0, 0}, []int{desk.unblock("kim@example.com"), desk.unblock("kim@example.com"), desk.unblock("nobody")})
		kim.Buy(sale.VoucherID, "b").OK()
		log := desk.Must(`query($id: ID) { auditLog(subjectType: "buyer", subjectId: $id) { nodes { action buyerId subjectName } } }`,
			apptest.Vars{"id": desk.page("kim@example.com").String("buyer.auditSubjectId")})
		assert.Equal(t, []string{"buyer.unblocked", "buyer.blocked"}, log.Strings("auditLog.nodes.*.action"))
		assert.Equal(t, "kim@example.com", log.Strings("auditLog.nodes.*.buyerId")[0])
		assert.Empty(t, problemsOfVerify(t, s))
	})
}

func TestABlockedBuyerIsNotServed(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	desk, drawAt := supportDesk{s.As(domain.Manager)}, s.Clock.Now().Add(20*time.Minute)
	priced := apptest.Vars{"stock": 1, "holdSeconds": 60, "price": apptest.Money("5.00", "USD")}
	draw := s.Sale(apptest.Vars{"allocation": "DRAW", "drawAt": drawAt}, apptest.Vars{"stock": 2})
	waiting, unpaid := s.Sale(apptest.Vars{"waitingList": true}, priced), s.Sale(nil, priced)
	s.Buyer("first").Buy(waiting.VoucherID, "a").OK()
	late := s.Buyer("kim").Buy(unpaid.VoucherID, "a")
	late.OK()
	for _, buyerID := range []string{"kim", "lee"} {
		enterQueueAs(s, buyerID, draw.VoucherID).OK()
		enterQueueAs(s, buyerID, waiting.VoucherID).OK()
	}
	desk.block("kim", "Resells").OK()
	desk.block("sam", "Resells").OK()
	assert.Equal(t, domain.Blocked, enterQueueAs(s, "sam", draw.VoucherID).Code())
	assert.Equal(t, domain.Blocked, s.Buyer("sam").Buy(waiting.VoucherID, "a").Code(), "also when it is sold out")

	s.Clock.Set(drawAt)
	apptest.Eventually(t, "both queues to be served, and the hold to expire", func() bool {
		return slices.Equal(desk.page("lee").Strings("buyer.entries.*.status"), []string{"SERVED", "SERVED"}) &&
			s.Remaining(unpaid.VoucherID) == 1
	})
	assert.Equal(t, []string{"CLOSED", "CLOSED"}, desk.page("kim").Strings("buyer.entries.*.status"))
	assert.Equal(t, domain.PaymentTooLate, desk.Do(`mutation($o: ID!, $m: MoneyInput!) {
		confirmPayment(orderId: $o, reference: "p", amount: $m) { userErrors { code } } }`,
		apptest.Vars{"o": late.OrderID, "m": priced["price"]}).Code())
	assert.Empty(t, problemsOfVerify(t, s))
}

func TestAReplacedLinkStopsWorkingAndNoOtherDoes(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		other, desk, sale := s.Second(), supportDesk{s.As(domain.Manager)}, s.Sale(apptest.Vars{"invitedOnly": true}, nil)
		desk.changeList("addInvitedBuyers", sale.CampaignID, "kim", "lee")
		exported := func() []string {
			file := desk.Get("/export/invited.csv?campaignId=" + sale.CampaignID)
			return regexp.MustCompile(`http\S+#token=[\w.-]+`).FindAllString(file.Body, -1)
		}
		open := func(link string) domain.Code {
			_, token, _ := strings.Cut(link, "#token=")
			return s.Bearer(token).On(other).Do(`{ orders { nodes { code } } }`, nil).Code()
		}
		sent := exported()
		require.Len(t, sent, 2)
		require.Empty(t, open(sent[0]))

		second := desk.replaceLink(sale.CampaignID, "kim", "a").OK().String("link.url")
		assert.Equal(t, []domain.Code{domain.Unauthenticated, "", ""}, []domain.Code{open(sent[0]), open(second), open(sent[1])})
		assert.Equal(t, second, desk.replaceLink(sale.CampaignID, "kim", "a").OK().String("link.url"))
		assert.Equal(t, []string{second, sent[1]}, exported())
		assert.NotEmpty(t, desk.page("kim").Strings("buyer.invitations.*.linkReplacedAt")[0])

		desk.changeList("removeInvitedBuyers", sale.CampaignID, "kim")
		assert.Equal(t, domain.NotInvited, desk.replaceLink(sale.CampaignID, "kim", "b").Code())
		desk.changeList("addInvitedBuyers", sale.CampaignID, "kim")
		assert.Equal(t, domain.Unauthenticated, open(sent[0]), "a new invitation does not bring the leaked link back")

		third := desk.replaceLink(sale.CampaignID, "kim", "b").OK().String("link.url")
		assert.Equal(t, []domain.Code{domain.Unauthenticated, ""}, []domain.Code{open(second), open(third)})
		assert.Equal(t, domain.NotFound, desk.replaceLink("999999", "kim", "c").Code())
		assert.Empty(t, problemsOfVerify(t, s))
	})
}

func TestBuyersAreFoundByTheStartOfTheirID(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		desk, sale := supportDesk{s.As(domain.Manager)}, s.Sale(apptest.Vars{"waitingList": true}, apptest.Vars{"stock": 1})
		s.Buyer("kim@example.com").Buy(sale.VoucherID, "a").OK()
		enterQueueAs(s, "Kira", sale.VoucherID).OK()
		desk.changeList("addInvitedBuyers", sale.CampaignID, "kit", "kim@example.com", "lee")
		desk.block("kid", "Resells").OK()
		find := func(text string) []string {
			return desk.Must(`query($s: String!) { findBuyers(search: $s) }`, apptest.Vars{"s": text}).Strings("findBuyers")
		}
		assert.Equal(t, []string{"Kira", "kid", "kim@example.com", "kit"}, find(" Ki"))
		assert.Empty(t, find("%"))
		assert.Equal(t, []string{sale.VoucherID}, desk.page("Kira").Strings("buyer.entries.*.voucher.id"))
		assert.Equal(t, []string{sale.CampaignID}, desk.page("KIM@example.com").Strings("buyer.invitations.*.campaign.id"))
	})
}

func TestSupportSendsOneEventForEachChangeAndVerifyNoticesDamage(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	desk, sale := supportDesk{s.As(domain.Manager)}, s.Sale(nil, nil)
	addHook(t, s, "order.granted", "buyer.blocked", "buyer.unblocked", "buyer.link_replaced")
	desk.changeList("addInvitedBuyers", sale.CampaignID, "kim")
	for range 2 {
		desk.grant(sale.VoucherID, "kim", "a").OK()
		desk.replaceLink(sale.CampaignID, "kim", "a").OK()
		desk.block("lee", "Resells").OK()
	}
	desk.unblock("lee")
	desk.unblock("lee")

	sent := map[string][]string{}
	for _, delivery := range s.App.DB.Delivery.Query().AllX(t.Context()) {
		var event struct {
			Type string
			Data json.RawMessage
		}
		require.NoError(t, json.Unmarshal([]byte(delivery.Body), &event))
		sent[event.Type] = append(sent[event.Type], string(event.Data))
	}
	assert.Len(t, sent["order.granted"], 1)
	assert.Equal(t, []string{`{"buyerId":"lee","reason":"Resells"}`}, sent["buyer.blocked"])
	assert.Equal(t, []string{`{"buyerId":"lee"}`}, sent["buyer.unblocked"])
	assert.Equal(t, []string{`{"buyerId":"kim","campaignId":"` + sale.CampaignID + `"}`}, sent["buyer.link_replaced"])

	require.Empty(t, problemsOfVerify(t, s))
	require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
		_, err := tx.ExecContext(t.Context(), `UPDATE orders SET price_minor = 1; UPDATE link_replacements SET serial = 2;
			UPDATE buyer_records SET blocked_by = 'x'; DELETE FROM audit_entries WHERE action IN ('order.granted', 'buyer.unblocked')`)
		return err
	}))
	problems := strings.Join(problemsOfVerify(t, s), "\n")
	for _, words := range []string{"has a price", "by whom", "partly blocked", "whether they are blocked", "replaced 2 times"} {
		assert.Contains(t, problems, words)
	}
}
