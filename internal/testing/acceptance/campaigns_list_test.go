package acceptance_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestStatusFiltersAgreeWithStatusFields(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		now := s.Clock.Freeze()
		next := now.Add(time.Microsecond)
		s.Draft(apptest.Vars{"endsAt": now}, nil)
		s.Sale(apptest.Vars{"startsAt": next}, nil)
		s.Sale(apptest.Vars{"startsAt": now, "endsAt": next}, nil)
		s.Sale(nil, apptest.Vars{"stock": 0})
		s.Sale(apptest.Vars{"allocation": "DRAW", "drawAt": next}, apptest.Vars{"stock": 0})
		actOnCampaign(s, "pause", s.Sale(nil, nil).CampaignID).OK()
		actOnCampaign(s, "end", s.Sale(nil, nil).CampaignID).OK()
		s.Sale(apptest.Vars{"endsAt": now}, nil)

		for list, statuses := range map[string][]string{
			"campaigns": {"ENDED", "ENDED", "PAUSED", "LIVE", "LIVE", "LIVE", "SCHEDULED", "DRAFT"},
			"vouchers":  {"ENDED", "ENDED", "PAUSED", "ON_SALE", "SOLD_OUT", "ON_SALE", "SCHEDULED", "DRAFT"},
		} {
			for _, status := range append(slices.Compact(slices.Clone(statuses)), "") {
				want := slices.DeleteFunc(slices.Clone(statuses), func(is string) bool { return status != "" && is != status })
				answer := s.As(domain.Viewer).Must(`{ l: `+list+`(status: [`+status+`]) { totalCount nodes { status } } }`, nil)
				assert.Equal(t, want, answer.Strings("l.nodes.*.status"))
				assert.Equal(t, len(want), answer.Int("l.totalCount"))
			}
		}
	})
}

func TestDraftsAndExternalIDsAreForStaff(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		draft, public := s.Draft(nil, nil), s.Sale(apptest.Vars{"externalId": "sku-1"}, nil)
		const query = `query($c: ID!, $v: ID!) { campaign(id: $c) { id } voucher(id: $v) { id }
			campaigns { totalCount nodes { id externalId } } vouchers(ids: [$v]) { totalCount } own: vouchers(campaignId: $c) { totalCount } }`
		vars := apptest.Vars{"c": draft.CampaignID, "v": draft.VoucherID}
		for _, outsider := range []*apptest.Client{s.Anonymous(), s.Buyer("kim")} {
			assert.JSONEq(t, `{"campaign": null, "voucher": null, "vouchers": {"totalCount": 0}, "own": {"totalCount": 0},
				"campaigns": {"totalCount": 1, "nodes": [{"id": "`+public.CampaignID+`", "externalId": null}]}}`, outsider.Must(query, vars).JSON(""))
			assert.Equal(t, domain.Forbidden, outsider.Do(`{ campaigns(externalId: "sku-1") { totalCount } }`, nil).Code())
		}
		seen := s.As(domain.Viewer).Must(query, vars)
		assert.Equal(t, draft, apptest.Sale{CampaignID: seen.String("campaign.id"), VoucherID: seen.String("voucher.id")})
		assert.Equal(t, []int{2, 1, 1}, []int{seen.Int("campaigns.totalCount"), seen.Int("vouchers.totalCount"), seen.Int("own.totalCount")})
		assert.Equal(t, []string{"sku-1"}, s.As(domain.Viewer).Must(`{ campaigns(externalId: "sku-1") { nodes { externalId } } }`, nil).Strings("campaigns.nodes.*.externalId"))
	})
}

func TestCampaignSearchIgnoresCaseAndWidthAndHasNoWildcards(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		for _, name := range []string{"50% off", "500 off", "ÉTÉ", "双十一 ＶＩＰ", `a\b_c`} {
			s.Sale(apptest.Vars{"name": name}, nil)
		}
		for search, want := range map[string][]string{
			"0%": {"50% off"}, " OFF ": {"500 off", "50% off"}, "été": {"ÉTÉ"}, "一 vip": {"双十一 ＶＩＰ"}, "_": {`a\b_c`}, `\`: {`a\b_c`}, "'": nil,
		} {
			found := s.Anonymous().Must(`query($s: String) { campaigns(search: $s) { nodes { name } } }`, apptest.Vars{"s": search})
			assert.Equal(t, want, found.Strings("campaigns.nodes.*.name"), search)
		}
	})
}

func TestPagingGivesEachRowOnceWhileMoreAreAdded(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		var campaigns, vouchers, orders []string
		add := func() {
			sale := s.Sale(nil, nil)
			campaigns, vouchers = append(campaigns, sale.CampaignID), append(vouchers, sale.VoucherID)
			orders = append(orders, s.Buyer("kim").Buy(sale.VoucherID, "k").OrderID)
		}
		for range 6 {
			add()
		}
		for list, ids := range map[string]*[]string{"campaigns(": &campaigns, "vouchers(": &vouchers, "orders(": &orders, "orders(filter: {status: CONFIRMED}, ": &orders} {
			want := slices.Clone(*ids)
			slices.Reverse(want)
			var got []string
			for vars, more := (apptest.Vars{}), true; more; {
				page := s.As(domain.Viewer).Must(`query($after: String) { l: `+list+`first: 3, after: $after) {
					edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage endCursor } } }`, vars)
				assert.Equal(t, len(got) > 0, page.Bool("l.pageInfo.hasPreviousPage"))
				got = append(got, page.Strings("l.edges.*.node.id")...)
				vars["after"], more = page.String("l.pageInfo.endCursor"), page.Bool("l.pageInfo.hasNextPage")
				if len(got) <= 6 {
					add()
				}
			}
			assert.Equal(t, want, got, list)
		}
	})
}

func TestNestedFieldsMakeNoQueryForEachRow(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		const rows = 40
		for i := range rows {
			merchant := addMerchant(s, fmt.Sprint("Cafe ", i)).OK().String("createMerchant.merchant.id")
			s.Buyer("kim").Buy(s.Sale(nil, apptest.Vars{"merchantId": merchant}).VoucherID, "k").OK()
		}
		// This server does no background work, so every query is a request's.
		quiet, err := s.App.Twin(t.Context(), s.App.Config)
		require.NoError(t, err)
		var queries atomic.Int64
		count := ent.InterceptFunc(func(next ent.Querier) ent.Querier {
			return ent.QuerierFunc(func(ctx context.Context, query ent.Query) (ent.Value, error) {
				queries.Add(1)
				return next.Query(ctx, query)
			})
		})
		quiet.DB.Intercept(count)
		quiet.DB.Sale.Intercept(count)
		server := httptest.NewServer(quiet.Handler())
		t.Cleanup(func() {
			server.Close()
			assert.NoError(t, quiet.Close())
		})
		owner := apptest.Remote(t, server.URL, s.Key(domain.Owner)).As(domain.Owner)

		for _, query := range []string{
			`orders(first: 50) { nodes { voucher { merchant { name } } } }`,
			`orders(first: 50) { nodes { payments { reference } history { kind } cancellable } }`,
			`vouchers(first: 50) { nodes { campaign { name } counts { orders } status queue { id } } }`,
			`campaigns(first: 50) { nodes { drawSeed vouchers { title } } }`,
		} {
			// A busy machine can split a batch. One query for each row would be too many on every try.
			apptest.Eventually(t, "a few queries answer "+query, func() bool {
				queries.Store(0)
				answer := owner.Must("{ l: "+query+" }", nil)
				require.Equal(t, rows, answer.Len("l.nodes"))
				require.NotContains(t, answer.Body, `"merchant":null`)
				return queries.Load() > 1 && queries.Load() <= 6
			})
		}
	})
}
