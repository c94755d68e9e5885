package acceptance_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const watchSale = `subscription($id: ID!) { c: saleChanged(campaignId: $id) { status vouchers { status remaining } } }`

func TestSaleChangedFollowsACampaignAndAllItsVouchers(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		draft := s.Draft(apptest.Vars{"startsAt": s.Clock.Now().Add(time.Hour)}, apptest.Vars{"stock": 1})
		watcher, campaign, owner := s.Second().Anonymous(), apptest.Vars{"id": draft.CampaignID}, s.As(domain.Owner)
		assert.Equal(t, domain.InvalidInput, watcher.Subscribe(watchSale, campaign).Next().Code())
		assert.Equal(t, "DRAFT", owner.Subscribe(watchSale, campaign).Next().String("c.status"))

		sale := s.Publish(draft)
		streams := []*apptest.Stream{watcher.Subscribe(watchSale, campaign), watcher.SubscribeSSE(watchSale, campaign)}
		expect := func(want string) {
			t.Helper()
			for _, stream := range streams {
				assert.JSONEq(t, want, stream.Next().JSON("c"))
			}
		}
		expect(`{"status": "SCHEDULED", "vouchers": [{"status": "SCHEDULED", "remaining": 1}]}`)
		s.Clock.Advance(time.Hour)
		expect(`{"status": "LIVE", "vouchers": [{"status": "ON_SALE", "remaining": 1}]}`)
		s.Buyer("kim").Buy(sale.VoucherID, "key").OK()
		expect(`{"status": "LIVE", "vouchers": [{"status": "SOLD_OUT", "remaining": 0}]}`)
		owner.Must(`mutation($id: ID!) {
			createVoucher(campaignId: $id, input: {title: "Tea", stock: 5, price: {amount: "0", currency: "USD"}}) { userErrors { code } }
		}`, campaign)
		expect(`{"status": "LIVE", "vouchers": [{"status": "SOLD_OUT", "remaining": 0}, {"status": "ON_SALE", "remaining": 5}]}`)
	})
}

func TestWatchersNeverGetAnEventWrittenForOtherRightsOrVariables(t *testing.T) {
	const query = `subscription($id: ID!, $named: Boolean!) {
		c: saleChanged(campaignId: $id) { externalId name @include(if: $named) vouchers { myEntry { status } } } }`
	s := apptest.Embedded(t)
	sale := s.Sale(apptest.Vars{"externalId": "ours", "allocation": "DRAW", "drawAt": s.Clock.Now().Add(time.Hour)}, nil)
	watch := func(c *apptest.Client, named bool) *apptest.Stream {
		stream := c.Subscribe(query, apptest.Vars{"id": sale.CampaignID, "named": named})
		stream.Next()
		return stream
	}
	want := map[*apptest.Stream]string{
		watch(s.As(domain.Viewer), false): `{"externalId": "ours", "vouchers": [{"myEntry": null}]}`,
		watch(s.Anonymous(), false):       `{"externalId": null, "vouchers": [{"myEntry": null}]}`,
		watch(s.Anonymous(), true):        `{"externalId": null, "name": "Opening day", "vouchers": [{"myEntry": null}]}`,
		watch(s.Buyer("kim"), false):      `{"externalId": null, "vouchers": [{"myEntry": {"status": "WAITING"}}]}`,
		watch(s.Buyer("lee"), false):      `{"externalId": null, "vouchers": [{"myEntry": null}]}`,
	}
	s.Buyer("kim").Must(`mutation($id: ID!) { joinQueue(voucherId: $id) { userErrors { code } } }`, apptest.Vars{"id": sale.VoucherID})
	for stream, event := range want {
		assert.JSONEq(t, event, stream.Next().JSON("c"))
	}
}
