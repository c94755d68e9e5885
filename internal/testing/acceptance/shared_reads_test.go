package acceptance_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"doorbuster/ent"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestACrowdsReadsAreFreshAndNeverAnotherCallers(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		const buyers = 12
		other := s.Second()
		sale := s.Sale(apptest.Vars{"externalId": "secret"}, apptest.Vars{"stock": buyers})
		draw := s.Sale(apptest.Vars{"allocation": "DRAW", "drawAt": s.Clock.Now().Add(time.Minute)}, nil)
		ids := apptest.Vars{"sale": sale.CampaignID, "draft": s.Draft(nil, nil).CampaignID, "draw": draw.VoucherID}
		const public = `query($sale: ID!, $draft: ID!) {
			campaign(id: $sale) { externalId vouchers { remaining } } draft: campaign(id: $draft) { id } }`
		const own = `query($sale: ID!, $draw: ID!) {
			orders(filter: {campaignId: $sale}) { totalCount nodes { buyerId } } voucher(id: $draw) { myEntry { buyerId } } }`
		const entry = `query($draw: ID!) { voucher(id: $draw) { myEntry { buyerId } } }`

		viewer := s.As(domain.Viewer).On(other)
		var crowd sync.WaitGroup
		var mu sync.Mutex
		sold := 0
		for i := range buyers {
			name := "buyer" + strconv.Itoa(i)
			buyer := s.Buyer(name)
			crowd.Go(func() {
				reader := buyer.On(other)
				assert.Zero(t, reader.Do(own, ids).Len("orders.nodes"))
				assert.Empty(t, buyer.Do(`mutation($draw: ID!) { joinQueue(voucherId: $draw) { userErrors { code } } }`, ids).Code())
				assert.Empty(t, buyer.Buy(sale.VoucherID, "k").Code())
				mu.Lock()
				sold++
				atMost := buyers - sold
				mu.Unlock()

				seen := reader.Do(public, ids)
				assert.LessOrEqual(t, seen.Int("campaign.vouchers.0.remaining"), atMost)
				assert.Contains(t, seen.Body, `"externalId":null`)
				assert.Contains(t, seen.Body, `"draft":null`)
				assert.Equal(t, "secret", viewer.Do(public, ids).String("campaign.externalId"))
				assert.Equal(t, name, reader.Do(entry, ids).String("voucher.myEntry.buyerId"))
				mine := reader.Do(own, ids)
				assert.Equal(t, []string{name}, mine.Strings("orders.nodes.*.buyerId"))
				assert.Equal(t, 1, mine.Int("orders.totalCount"))
			})
		}
		crowd.Wait()
	})
}

func TestABuyersOwnListMatchesWhatStaffFind(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		kim, viewer := s.Buyer("kim"), s.As(domain.Viewer)
		few := s.Sale(nil, apptest.Vars{"perBuyerLimit": 3, "price": apptest.Money("1", "USD")})
		many := s.Sale(nil, apptest.Vars{"perBuyerLimit": 25, "stock": 25}) // More than a shared statement reads.
		s.Buyer("lee").Buy(few.VoucherID, "k").OK()
		for _, step := range []struct {
			sale   apptest.Sale
			orders int
		}{{few, 3}, {many, 2}, {many, 25}} {
			for i := range step.orders {
				kim.Buy(step.sale.VoucherID, strconv.Itoa(i)).OK()
			}
			for _, filter := range []string{
				"", "campaignId: " + few.CampaignID, "campaignId: 0", "voucherId: " + many.VoucherID, "status: [PENDING]", "refundDue: true",
			} {
				query := `query($after: String) { orders(first: 2, after: $after, filter: {buyerId: "kim" ` + filter + `}) {
					totalCount nodes { id } pageInfo { hasNextPage endCursor } } }`
				first := viewer.Must(query, nil)
				assert.Equal(t, first.Body, kim.Must(query, nil).Body, filter)
				next := apptest.Vars{"after": first.Get("orders.pageInfo.endCursor")}
				assert.Equal(t, viewer.Must(query, next).Body, kim.Must(query, next).Body, filter)
			}
		}
	})
}

func TestASharedFailureComesUnderEachCallersOwnRequestID(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	s.App.DB.Campaign.Intercept(ent.InterceptFunc(func(ent.Querier) ent.Querier {
		return ent.QuerierFunc(func(context.Context, ent.Query) (ent.Value, error) { return nil, fmt.Errorf("the inner workings") })
	}))
	var crowd sync.WaitGroup
	for i := range 8 {
		crowd.Go(func() {
			id := "request-" + strconv.Itoa(i)
			answer := s.Anonymous().With("X-Request-Id", id).Do(`{ campaign(id: 1) { name } }`, nil)
			assert.Contains(t, answer.Body, `"requestId":"`+id+`"`)
			assert.Contains(t, answer.Body, `"path":["campaign"]`)
			assert.NotContains(t, answer.Body, "inner workings")
		})
	}
	crowd.Wait()
}

func TestThePublicRouteIsAnonymousAndCachesNoError(t *testing.T) {
	t.Parallel()
	const shop = "https://shop.example.com"
	s := apptest.Embedded(t, func(c *app.Config) { c.CORSOrigins = []string{shop} })
	sale, draft := s.Sale(apptest.Vars{"externalId": "secret"}, nil), s.Draft(nil, nil)
	get := func(c *apptest.Client, query string) *apptest.Answer {
		return c.Get("/graphql/public?query=" + url.QueryEscape(query))
	}
	query := `{ campaign(id: ` + sale.CampaignID + `) { externalId } draft: campaign(id: ` + draft.CampaignID + `) { id } }`
	for _, c := range []*apptest.Client{
		s.Anonymous(), s.As(domain.Owner), ownersBrowser(t, s), s.Bearer("wrong"), s.Anonymous().With("Accept", "text/event-stream"),
	} {
		answer := get(c, query)
		assert.JSONEq(t, `{"data":{"campaign":{"externalId":null},"draft":null}}`, answer.Body)
		assert.Equal(t, "public, max-age=1, stale-while-revalidate=1", answer.Header.Get("Cache-Control"))
		assert.Equal(t, "Origin", answer.Header.Get("Vary"))
		assert.Equal(t, "2000", answer.Header.Get("X-Poll-After-Ms"))
	}
	assert.Contains(t, get(s.Anonymous().With("Origin", shop), query).Header.Get("Access-Control-Expose-Headers"), "X-Poll-After-Ms")

	for _, refused := range []*apptest.Answer{
		get(s.As(domain.Owner), `{ staff { id } }`), get(s.Anonymous(), `{ campaigns(first: 501) { totalCount } }`),
		get(s.Anonymous(), `mutation { signOut { __typename } }`), get(s.Anonymous(), stockOf(sale)),
		s.Anonymous().Send(http.MethodPost, "/graphql/public", "application/json", nil),
	} {
		assert.NotEmpty(t, refused.Code())
		assert.Equal(t, "no-store", refused.Header.Get("Cache-Control"))
	}
}
