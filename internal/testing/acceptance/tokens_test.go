package acceptance_test

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const issueTokenMutation = `mutation($id: String!, $ttl: Int! = 3600) {
	issueBuyerToken(buyerId: $id, ttlSeconds: $ttl) { token expiresAt userErrors { code field } }
}`

func TestOneBuyerHasOneLimitHoweverTheirIDIsSpelt(t *testing.T) {
	const secret = "a secret that the shop's backend also knows"
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		voucher := s.Sale(nil, nil).VoucherID
		issued := func(id string) *apptest.Client {
			return s.Bearer(s.As(domain.Shop).Must(issueTokenMutation, apptest.Vars{"id": id}).String("issueBuyerToken.token"))
		}
		signed := func(id string) *apptest.Client {
			token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": id, "exp": s.Clock.Now().Unix() + 3600}).SignedString([]byte(secret))
			require.NoError(t, err)
			return s.Bearer(token)
		}
		issued("kim@example.com").Buy(voucher, "first").OK()
		for _, id := range []string{" Kim@Example.com ", "\u3000KIM@EXAMPLE.COM\n"} {
			assert.Equal(t, domain.LimitReached, issued(id).Buy(voucher, "again").Code())
			assert.Equal(t, domain.LimitReached, signed(id).Buy(voucher, "again").Code())
		}
		signed("aB1").Buy(voucher, "first").OK()
		signed("Ab1").Buy(voucher, "first").OK()
		assert.Equal(t, 7, s.Remaining(voucher))
		assert.NotContains(t, s.Log(), "kim@example.com")
	}, func(cfg *app.Config) { cfg.JWTSecret = secret })
}

func TestBadRequestsForABuyerTokenNameTheField(t *testing.T) {
	t.Parallel()
	shop := apptest.Embedded(t).As(domain.Shop)
	for field, requests := range map[string][]apptest.Vars{
		"buyerId":    {{"id": " "}, {"id": "k\x00m"}, {"id": strings.Repeat("买", 86)}},
		"ttlSeconds": {{"id": "kim", "ttl": 0}, {"id": "kim", "ttl": 367 * 24 * 3600}},
	} {
		for _, vars := range requests {
			answer := shop.Do(issueTokenMutation, vars)
			assert.Equal(t, []apptest.Problem{{Code: domain.InvalidInput, Field: field}}, answer.UserErrors, vars)
			assert.Nil(t, answer.Get("issueBuyerToken.token"))
		}
	}
}

func TestATestBuyerReachesOneCampaignForAnHour(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	own, other := s.Sale(nil, nil), s.Sale(nil, nil)
	const issue = `mutation($id: ID!) { issueTestBuyerToken(campaignId: $id) { token userErrors { code } } }`
	assert.Equal(t, domain.NotFound, s.As(domain.Manager).Do(issue, apptest.Vars{"id": "999"}).Code())
	buyer := s.Bearer(s.As(domain.Manager).Must(issue, apptest.Vars{"id": own.CampaignID}).String("issueTestBuyerToken.token"))

	buyer.Buy(own.VoucherID, "a").OK()
	assert.Empty(t, buyer.Buy(other.VoucherID, "a").OrderID)
	assert.Equal(t, 10, s.Remaining(other.VoucherID))
	s.Clock.Advance(time.Hour + time.Second)
	assert.Equal(t, domain.Unauthenticated, buyer.Buy(own.VoucherID, "a").Code())
}

func TestAPersonalLinkWorksWhileItsHolderIsInvited(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		until := s.Clock.Now().Add(48 * time.Hour)
		own, other := s.Sale(apptest.Vars{"invitedOnly": true}, apptest.Vars{"validUntil": until}), s.Sale(nil, nil)
		campaign := s.Anonymous().Must(`query($id: ID!) { campaign(id: $id) { id } }`, apptest.Vars{"id": own.CampaignID}).ID("campaign.id")
		list := func(change string, ids ...string) {
			s.As(domain.Manager).Must(`mutation($c: ID!, $ids: [String!]!) { `+change+`(campaignId: $c, buyerIds: $ids) { userErrors { code } } }`,
				apptest.Vars{"c": own.CampaignID, "ids": ids})
		}
		link := func(id string) *apptest.Client {
			token, err := s.App.Auth.PersonalToken(campaign, id, 0)
			require.NoError(t, err)
			return s.Bearer(token)
		}
		list("addInvitedBuyers", "kim@example.com", "lee")
		kim, lee := link("Kim@Example.com"), link("lee")
		kim.Buy(own.VoucherID, "a").OK()
		assert.Empty(t, kim.Buy(other.VoucherID, "a").OrderID)
		assert.Equal(t, domain.Unauthenticated, link("stranger").Buy(own.VoucherID, "a").Code())

		list("removeInvitedBuyers", "lee")
		assert.Equal(t, domain.Unauthenticated, lee.Buy(own.VoucherID, "a").Code())

		elsewhere := s.Buyer("kim@example.com").Buy(other.VoucherID, "a")
		elsewhere.OK()
		assert.Nil(t, kim.Must(`query($id: ID!) { order(id: $id) { code } }`, apptest.Vars{"id": elsewhere.OrderID}).Get("order"))

		const orders = `{ orders { nodes { code } } }`
		s.Clock.Set(until.Add(-time.Second))
		assert.Equal(t, 1, kim.Must(orders, nil).Len("orders.nodes"), "the link must outlast the sale, to show the code")
		s.Clock.Set(until)
		assert.Equal(t, domain.Unauthenticated, kim.Do(orders, nil).Code())
	})
}
