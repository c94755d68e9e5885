package acceptance_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const copyCampaign = `mutation($id: ID!, $start: DateTime, $name: String, $stocks: [VoucherStock!], $key: String) {
	r: duplicateCampaign(id: $id, startsAt: $start, name: $name, stocks: $stocks, idempotencyKey: $key) {
		campaign { id name startsAt endsAt vouchers { stock initialStock validUntil } } userErrors { code field message } } }`

func TestADuplicateKeepsItsTimesOfDay(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		for _, c := range []struct{ zone, start, end, newStart, newEnd string }{
			{"Europe/Berlin", "2027-03-01T10:00:00+01:00", "2027-03-07T18:00:00+01:00", "2027-03-22T10:00:00+01:00", "2027-03-28T16:00:00Z"},
			{"Europe/Berlin", "2027-03-22T10:00:00+01:00", "2027-03-28T18:00:00+02:00", "2027-04-05T10:00:00+02:00", "2027-04-11T16:00:00Z"},
			// 02:30 is skipped, and becomes 03:30.
			{"America/New_York", "2027-03-07T00:00:00-05:00", "2027-03-07T02:30:00-05:00", "2027-03-14T00:00:00-05:00", "2027-03-14T07:30:00Z"},
			// The start is the second 01:10 of its night, so the end must not be the first 01:40.
			{"America/New_York", "2027-10-31T01:10:00-04:00", "2027-10-31T01:40:00-04:00", "2027-11-07T01:10:00-05:00", "2027-11-07T06:40:00Z"},
		} {
			sale := s.Draft(apptest.Vars{"timeZone": c.zone, "startsAt": c.start, "endsAt": c.end}, apptest.Vars{"validUntil": c.end})
			copied := s.As(domain.Manager).Must(copyCampaign, apptest.Vars{"id": sale.CampaignID, "start": c.newStart})
			assert.Equal(t, c.newEnd, copied.String("r.campaign.endsAt"))
			assert.Equal(t, c.newEnd, copied.String("r.campaign.vouchers.0.validUntil"))
		}
	})
}

func TestADuplicateCanHaveTheStockThatWasSetUp(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		manager, sale := s.As(domain.Manager), s.Draft(nil, apptest.Vars{"stock": 90})
		adjust := func(delta int, key string) int {
			return manager.Must(`mutation($id: ID!, $delta: Int!, $key: String!) {
				r: adjustStock(voucherId: $id, delta: $delta, idempotencyKey: $key) { voucher { initialStock } } }`,
				apptest.Vars{"id": sale.VoucherID, "delta": delta, "key": key}).Int("r.voucher.initialStock")
		}
		assert.Equal(t, 100, adjust(10, "in the draft"))
		s.Publish(sale)
		assert.Equal(t, 100, adjust(-97, "leftovers"))

		copyWith := func(voucherID string, stock int) *apptest.Answer {
			return manager.Do(copyCampaign, apptest.Vars{
				"id": sale.CampaignID, "name": "Week 2", "stocks": []apptest.Vars{{"voucherId": voucherID, "stock": stock}},
			})
		}
		copied := copyWith(sale.VoucherID, 100).OK()
		assert.Equal(t, "Week 2", copied.String("r.campaign.name"))
		assert.JSONEq(t, `[{"stock": 100, "initialStock": 100, "validUntil": null}]`, copied.JSON("r.campaign.vouchers"))
		assert.Equal(t, domain.InvalidInput, copyWith(sale.VoucherID, -1).Code())
		assert.Equal(t, domain.NotFound, copyWith("999", 1).Code())
	})
}

func TestARepeatedSaveDoublesNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		manager, sale := s.As(domain.Manager), s.Draft(nil, nil)
		const tea = `{title: "Tea", price: {amount: "0", currency: "USD"}, stock: 1}`
		const made = `{ made: campaign { id } userErrors { code } } }`
		update := func(version string) string {
			return `mutation { r: updateCampaign(id: ` + sale.CampaignID + `, changes: {}, ifVersion: ` + version +
				`, vouchers: {create: [` + tea + `]}, idempotencyKey: "update") ` + made
		}
		for _, request := range []string{
			`mutation { r: createCampaign(idempotencyKey: "create", input: {name: "New", externalId: "x",
				startsAt: "2030-01-01T00:00:00Z", endsAt: "2030-01-02T00:00:00Z"}) ` + made,
			`mutation { r: duplicateCampaign(id: ` + sale.CampaignID + `, idempotencyKey: "copy") ` + made,
			update("1"),
			`mutation { r: createVoucher(campaignId: ` + sale.CampaignID + `, input: ` + tea + `, idempotencyKey: "add") {
				made: voucher { id } userErrors { code } } }`,
		} {
			var overlapping sync.WaitGroup
			var ids [3]string
			for i := range ids {
				overlapping.Go(func() { ids[i] = manager.Do(request, nil).String("r.made.id") })
			}
			overlapping.Wait()
			id := manager.Must(request, nil).String("r.made.id")
			assert.Equal(t, [3]string{id, id, id}, ids, request)
		}
		manager.Must(update("2"), nil)
		assert.Equal(t, domain.AlreadyExists, manager.Do(copyCampaign, apptest.Vars{"id": sale.CampaignID, "key": "create"}).Code())
		totals := manager.Must(`{ campaigns { totalCount } vouchers { totalCount } }`, nil)
		assert.Equal(t, []int{3, 4}, []int{totals.Int("campaigns.totalCount"), totals.Int("vouchers.totalCount")})

		s.As(domain.Owner).Must(copyCampaign, apptest.Vars{"id": sale.CampaignID, "key": "create"}) // Keys are each caller's own.
		rename := `mutation($to: String) { r: updateCampaign(id: ` + sale.CampaignID + `, changes: {externalId: $to}) {
			campaign { externalId } userErrors { code } } }`
		assert.Equal(t, domain.AlreadyExists, manager.Do(rename, apptest.Vars{"to": "x"}).Code())
		assert.Equal(t, "y", manager.Must(rename, apptest.Vars{"to": "y"}).String("r.campaign.externalId"))
		manager.Must(`mutation { deleteCampaign(id: `+sale.CampaignID+`) { userErrors { code } } }`, nil)
	})
}

func TestASaleIsTimedFromPublicationToItsRealEnd(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Freeze()
		sale := s.Draft(nil, apptest.Vars{"stock": 1})
		s.Clock.Advance(time.Hour)
		s.Publish(sale)
		s.Clock.Advance(5 * time.Second)
		s.Buyer("kim").Buy(sale.VoucherID, "a").OK()
		id := apptest.Vars{"id": sale.CampaignID}
		live := s.As(domain.Owner).Must(`query($id: ID!) { campaign(id: $id) { endedAt } campaignStats(id: $id) { secondsToSellOut } }`, id)
		assert.Nil(t, live.Get("campaign.endedAt"))
		assert.Equal(t, "5", live.JSON("campaignStats.secondsToSellOut"))
		ended := s.As(domain.Owner).Must(`mutation($id: ID!) { r: endCampaign(id: $id) { campaign { endedAt } } }`, id)
		assert.WithinDuration(t, s.Clock.Now(), ended.Time("r.campaign.endedAt"), time.Microsecond)
	})
}

func TestASearchIgnoresAccentsAlsoInNamesStoredUnderOtherRules(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Sale(apptest.Vars{"name": "Café Crème"}, nil)
		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			return tx.Campaign.Update().SetSearchName("café crème").Exec(t.Context())
		}))
		restarted := s.Second()
		s.Sale(apptest.Vars{"name": "Große Straße"}, nil)
		for search, want := range map[string]int{"cafe": 1, "CRÈME": 1, "STRASSE": 1, "tea": 0} {
			found := restarted.Anonymous().Must(`query($s: String) { campaigns(search: $s) { totalCount } }`, apptest.Vars{"s": search})
			assert.Equal(t, want, found.Int("campaigns.totalCount"), search)
		}
	})
}
