package acceptance_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/invitations"
	"doorbuster/internal/testing/apptest"
)

// changeInvited does "add" or "remove".
func changeInvited(s *apptest.Shop, verb string, sale apptest.Sale, buyerIDs ...string) *apptest.Answer {
	return s.As(domain.Manager).Do(`mutation($id: ID!, $ids: [String!]!) {
		change: `+verb+`InvitedBuyers(campaignId: $id, buyerIds: $ids) { changed userErrors { code message field } } }`,
		apptest.Vars{"id": sale.CampaignID, "ids": append([]string{}, buyerIDs...)})
}

// searchInvited gathers every match, two to a page.
func searchInvited(s *apptest.Shop, sale apptest.Sale, search string) (found []string) {
	vars := apptest.Vars{"id": sale.CampaignID, "search": search}
	for {
		page := s.As(domain.Viewer).Must(`query($id: ID!, $search: String, $after: String) {
			list: invitedBuyers(campaignId: $id, search: $search, first: 2, after: $after) { nodes { buyerId } pageInfo { hasNextPage endCursor } } }`, vars)
		found, vars["after"] = append(found, page.Strings("list.nodes.*.buyerId")...), page.String("list.pageInfo.endCursor")
		if !page.Bool("list.pageInfo.hasNextPage") {
			return found
		}
	}
}

func TestInvitedListDecidesWhoMayBuy(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(apptest.Vars{"invitedOnly": true}, apptest.Vars{"perBuyerLimit": 5})
		other := s.Sale(apptest.Vars{"invitedOnly": true}, nil)
		requireImported(t, importBuyerFile(s, sale, "姓名,邮箱\n金, Kim@Example.com \n金,kim@example.com\n李,00123\n"), 2, 1)
		assert.Equal(t, 1, changeInvited(s, "add", sale, "KIM@example.com", "Lee", " Lee ").OK().Int("change.changed"))
		assert.Zero(t, changeInvited(s, "add", sale).OK().Int("change.changed"))
		for id, want := range map[string]domain.Code{"kim@example.com": "", "00123": "", "Lee": "", "123": domain.NotInvited, "lee": domain.NotInvited} {
			assert.Equal(t, want, s.Buyer(id).Buy(sale.VoucherID, "a").Code(), id)
		}
		assert.Equal(t, domain.NotInvited, s.Buyer("Lee").Buy(other.VoucherID, "a").Code())

		assert.Zero(t, changeInvited(s, "remove", other, "Lee").OK().Int("change.changed"))
		assert.Zero(t, changeInvited(s, "remove", sale).OK().Int("change.changed"))
		assert.Equal(t, 1, changeInvited(s, "remove", sale, "Kim@example.com", "nobody").OK().Int("change.changed"))
		assert.Equal(t, domain.NotInvited, s.Buyer("kim@example.com").Buy(sale.VoucherID, "b").Code())
		assert.Equal(t, []string{"00123", "Lee"}, searchInvited(s, sale, ""))

		log := s.As(domain.Owner).Must(`{ auditLog(subjectType: "campaign", first: 3) { nodes { action changes { new } } } }`, nil)
		assert.Equal(t, []string{"campaign.buyers_removed", "campaign.buyers_invited", "campaign.buyers_imported"}, log.Strings("auditLog.nodes.*.action"))
		assert.NotContains(t, log.Body, "example.com")
	})
}

func TestOnlyPlainAddressesAreInvited(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(apptest.Vars{"invitedOnly": true}, nil)
		for _, id := range []string{
			"Kim <kim@example.com>", "mailto:kim@example.com", "kim@example.com;", "kim@example.com.", "Kim kim@example.com", "kim @example.com",
			"kim@example.com (Kim)", "kim@example.com（金）", "'kim@example.com'", "kim@example.com/lee@example.com",
			"kim＠example.com", "kim@example。com",
		} {
			assert.Equal(t, domain.InvalidInput, changeInvited(s, "add", sale, id).Code(), id)
		}
		plain := []string{"o'neil@example.co.uk", "kim+1@example.com", "金@例子.中国", "Kim Lee", "kim@shop", "google|kim@example.com"}
		assert.Equal(t, len(plain), changeInvited(s, "add", sale, plain...).OK().Int("change.changed"))
	})
}

func TestInvitedSearchMatchesTheStartOfAnID(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Draft(nil, nil)
		all := []string{"100%", "1000", "Kim", "Kim-2", "Kimberly", "k_m", "kim.b@example.com", "kim@example.com", "kin", "金", "金😀"}
		changeInvited(s, "add", sale, all...).OK()
		for search, want := range map[string][]string{
			"": all, "100%": {"100%"}, "k_": {"k_m"}, "金": {"金", "金😀"}, "example": nil,
			" KIM@Example": {"kim@example.com"}, "Kim": {"Kim", "Kim-2", "Kimberly", "kim.b@example.com", "kim@example.com"},
		} {
			assert.Equal(t, want, searchInvited(s, sale, search), search)
			count := s.As(domain.Viewer).Must(`query($id: ID!, $search: String) { invitedBuyers(campaignId: $id, search: $search) { totalCount } }`,
				apptest.Vars{"id": sale.CampaignID, "search": search})
			assert.Equal(t, len(want), count.Int("invitedBuyers.totalCount"), search)
		}
	})
}

func TestInvitingRefusesBadIDsAndAddsNone(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	sale := s.Draft(nil, nil)
	for _, bad := range []string{" ", strings.Repeat("x", 256), "Kim <kim@example.com>", "kim@example.com;", "kim@example.com; lee@example.com"} {
		assert.Equal(t, "buyerIds.1", changeInvited(s, "add", sale, "good", bad).Problem().Field, bad)
	}
	assert.Equal(t, []string{"3"}, importBuyerFile(s, sale, "email\nlee@example.com\nKim <kim@example.com>").Strings("import.problems.*.line"))
	assert.Contains(t, changeInvited(s, "add", sale, strings.Fields(numberedFile("u", 0, invitations.MaxIDs+1))...).Problem().Message, "at most 1000")
	assert.Equal(t, domain.NotFound, changeInvited(s, "add", apptest.Sale{CampaignID: "999"}, "kim").Code())
	assert.Empty(t, searchInvited(s, sale, ""))
}

func TestExportedLinksSignInToOneCampaign(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		validUntil := s.Clock.Now().Add(400 * 24 * time.Hour)
		sale, other := s.Sale(apptest.Vars{"invitedOnly": true}, apptest.Vars{"validUntil": validUntil}), s.Sale(nil, nil)
		changeInvited(s, "add", sale, "kim@example.com", "+8613800138000").OK()
		holders := map[string]*apptest.Client{}
		for _, row := range fetchWorkbook(t, s.As(domain.Manager), "invited.xlsx?campaignId="+sale.CampaignID) {
			token, found := strings.CutPrefix(row["Link"], s.URL+"/sale/"+sale.CampaignID+"#token=")
			require.True(t, found, row["Link"])
			holders[row["Buyer ID"]] = s.Bearer(token)
		}
		require.Len(t, holders, 2)
		kim, phone := holders["kim@example.com"], holders["+8613800138000"]
		code := kim.Buy(sale.VoucherID, "a").VoucherCode
		assert.NotEmpty(t, code)
		assert.Empty(t, kim.Buy(other.VoucherID, "a").OrderID)

		for _, format := range []string{"csv", "xlsx"} {
			exported := s.As(domain.Manager).Get("/export/invited." + format + "?lang=zh&campaignId=" + sale.CampaignID)
			requireImported(t, importBuyerFile(s, sale, exported.Body), 0, 2)
		}

		changeInvited(s, "remove", sale, "+8613800138000").OK()
		assert.Equal(t, domain.Unauthenticated, phone.Buy(sale.VoucherID, "a").Code())
		const mine = `{ orders { nodes { code } } }`
		s.Clock.Set(validUntil.Add(-time.Second))
		assert.Equal(t, []string{code}, kim.Must(mine, nil).Strings("orders.nodes.*.code"))
		s.Clock.Advance(2 * time.Second)
		assert.Equal(t, domain.Unauthenticated, kim.Do(mine, nil).Code())
	})
}

func TestInvitedIDsLoseInvisibleCharactersButStoredOnesAreNotMerged(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, manager := s.Sale(apptest.Vars{"invitedOnly": true}, nil), s.As(domain.Manager)
		exported := func(search string) []string {
			return fetchCSV(t, manager, "invited.csv?campaignId="+sale.CampaignID+search).column("Buyer ID")
		}
		requireImported(t, importBuyerFile(s, sale, "email\nann@example.com\nA\u00adnn@exam\u200bple.com"), 1, 1)
		changeInvited(s, "add", sale, "ann@example.com\u200b", "\u2060bob", "stored").OK()
		require.Equal(t, []string{"ann@example.com", "bob", "stored"}, exported(""))

		alterStoredRows(t, s, "UPDATE invites SET buyer_id = 'bob\u200b' WHERE buyer_id = 'stored'")
		assert.Equal(t, []string{"ann@example.com"}, exported("&search=ANN"))
		assert.Equal(t, []string{"bob", "bob\u200b"}, exported("&search=bob%E2%80%8B"))
		changeInvited(s, "remove", sale, "bob\u200b", "ann@example.com\u200b").OK()
		assert.Equal(t, []string{"bob"}, exported(""))

		requireImported(t, importBuyerFile(s, sale, "buyer\nAna de la Cruz\nAna\u00a0de la Cruz"), 1, 1)
	})
}
