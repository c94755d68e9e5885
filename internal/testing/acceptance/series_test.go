package acceptance_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/invitations"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/webhooktest"
	"doorbuster/internal/verify"
)

// inMarch is a time in UTC in March 2027. The 22nd is a Monday, and Berlin's clocks go forward on the 28th.
func inMarch(day, hour int) time.Time {
	return time.Date(2027, time.March, day, hour, 0, 0, 0, time.UTC)
}

// city runs a series whose waves are on from 10:00 to 12:00 in Berlin, on Mondays, Wednesdays and Fridays.
type city struct {
	*apptest.Shop
	t        *testing.T
	id       string
	template apptest.Sale
}

const seriesRefusals = `userErrors { code message field }`

func newCity(t *testing.T, s *apptest.Shop, voucher apptest.Vars) *city {
	s.Clock.Set(inMarch(21, 12))
	c := &city{Shop: s, t: t}
	c.template = s.Draft(apptest.Vars{"startsAt": inMarch(1, 9), "endsAt": inMarch(1, 11), "timeZone": "Europe/Berlin"}, voucher)
	return c
}

func (c *city) schedule(changes apptest.Vars) apptest.Vars {
	schedule := apptest.Vars{
		"templateCampaignId": c.template.CampaignID, "days": []string{"MONDAY", "WEDNESDAY", "FRIDAY"}, "time": "10:00",
		"until": inMarch(31, 8),
	}
	maps.Copy(schedule, changes)
	return schedule
}

func (c *city) create(input apptest.Vars) *apptest.Answer {
	return c.As(domain.Manager).Do(`mutation($input: SeriesInput!) {
		createSeries(input: $input) { series { id slug } `+seriesRefusals+` } }`, apptest.Vars{"input": input})
}

func (c *city) start(schedule apptest.Vars) *city {
	c.id = c.create(apptest.Vars{"name": "Spring", "timeZone": "Europe/Berlin", "perBuyerLimit": 2, "schedule": c.schedule(schedule)}).
		OK().String("createSeries.series.id")
	return c
}

// do runs one mutation, written with its arguments.
func (c *city) do(call string, args ...any) *apptest.Answer {
	return c.As(domain.Manager).Do("mutation { "+fmt.Sprintf(call, args...)+" { "+seriesRefusals+" } }", nil)
}

func (c *city) onWave(mutation string, opensAt time.Time) *apptest.Answer {
	return c.do(`%s(seriesId: %s, opensAt: %q)`, mutation, c.id, opensAt.Format(time.RFC3339))
}

func (c *city) reschedule(input apptest.Vars) *apptest.Answer {
	return c.As(domain.Manager).Do(`mutation($id: ID!, $input: ScheduleInput) {
		scheduleSeries(id: $id, input: $input) { `+seriesRefusals+` } }`, apptest.Vars{"id": c.id, "input": input})
}

// at moves the clock, and has the schedule catch up.
func (c *city) at(instant time.Time) {
	c.t.Helper()
	c.Clock.Set(instant)
	c.pass()
}

func (c *city) pass() {
	c.t.Helper()
	require.NoError(c.t, c.App.Schedules.Pass(c.t.Context()))
}

func (c *city) read(fields string) *apptest.Answer {
	c.t.Helper()
	return c.As(domain.Viewer).Must(`query($id: ID!) { s: series(id: $id) { `+fields+` } }`, apptest.Vars{"id": c.id})
}

// each gives one value of each wave's campaign, by its path, in the order of their starts.
func (c *city) each(path string) []string {
	c.t.Helper()
	return c.read(`report { rows { campaign { id name startsAt endsAt vouchers { id title stock remaining } } } }`).
		Strings("s.report.rows.*.campaign." + path)
}

func (c *city) problems() []string {
	report, err := verify.Check(c.t.Context(), c.App.DB)
	require.NoError(c.t, err)
	return report.Problems
}

func (c *city) visit(path string) *apptest.Answer {
	visitor := c.Anonymous()
	visitor.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return visitor.Get(path)
}

func TestTwoServersMakeEachWaveOnceAcrossAClockChange(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		c, second := newCity(t, s, nil).start(nil), s.Second()
		openings := []time.Time{inMarch(22, 9), inMarch(24, 9), inMarch(26, 9), inMarch(29, 8), inMarch(31, 8)}
		var starts, ends []string
		for _, at := range openings {
			starts, ends = append(starts, at.Format(time.RFC3339)), append(ends, at.Add(2*time.Hour).Format(time.RFC3339))
		}
		assert.Equal(t, starts, c.read(`nextOpenings(first: 9)`).Strings("s.nextOpenings"))

		for i, at := range openings {
			address := "/sale/" + c.each("id")[i]
			assert.Equal(t, address, c.visit("/s/spring").Header.Get("Location"), "the countdown")
			s.Clock.Set(at)
			var passes sync.WaitGroup
			for _, server := range []*apptest.Shop{s, second, s, second} {
				passes.Go(func() { assert.NoError(t, server.App.Schedules.Pass(t.Context())) })
			}
			passes.Wait()
			assert.Equal(t, address+"?from=poster", c.visit("/s/Spring/?from=poster").Header.Get("Location"), "the wave that is on")
			bought := second.Buyer("kim").Buy(c.each("vouchers.0.id")[i], "key")
			assert.Equal(t, []domain.Code{"", "", domain.LimitReached}[min(i, 2)], bought.Code())
			c.at(at.Add(2 * time.Hour))
		}
		assert.Equal(t, starts, c.each("startsAt"))
		assert.Equal(t, ends, c.each("endsAt"))
		assert.Equal(t, []string{"10", "10", "10", "10", "10"}, c.each("vouchers.0.stock"), "nothing is carried over unasked")
		assert.Equal(t, "/sale/"+c.each("id")[4], c.visit("/s/spring").Header.Get("Location"))
		assert.Equal(t, http.StatusNotFound, c.visit("/s/autumn").Status)
		assert.Empty(t, c.problems())
	})
}

func TestWavesThatNoServerSawAreReportedAsMissed(t *testing.T) {
	t.Parallel()
	s, receiver := apptest.Embedded(t), webhooktest.Start(t)
	s.As(domain.Owner).Must(`mutation($url: String!) { createWebhook(url: $url, events: ["wave.missed"]) { secret } }`,
		apptest.Vars{"url": receiver.URL})
	c := newCity(t, s, nil).start(apptest.Vars{"carryOver": true})
	c.at(inMarch(26, 10))

	assert.Equal(t, []string{"OPENED", "MISSED", "MISSED"}, c.read(`pastWaves { state }`).Strings("s.pastWaves.*.state"))
	assert.Equal(t, []string{"2027-03-26T09:00:00Z", "2027-03-29T08:00:00Z"}, c.each("startsAt"), "a wave that is still on opens late")
	assert.Equal(t, []string{"10", "10"}, c.each("vouchers.0.stock"))
	assert.Contains(t, string(receiver.Await(2)[0].Body), `"slug":"spring"`)
	apptest.Eventually(t, "the log tells of it", func() bool { return strings.Contains(s.Log(), "a wave was missed") })
}

func TestStaffChangeOnlyTheWavesThatHaveNotOpened(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		c := newCity(t, s, nil).start(nil)
		c.at(inMarch(22, 9))
		c.onWave("skipWave", inMarch(26, 9)).OK()
		c.onWave("prepareWave", inMarch(29, 8)).OK()
		ids := c.each("id")
		c.do(`updateCampaign(id: %s, changes: {name: "Easter"})`, ids[2]).OK()
		assert.Equal(t, domain.InvalidState, c.onWave("skipWave", inMarch(22, 9)).Code())
		assert.Equal(t, domain.NotFound, c.onWave("skipWave", inMarch(23, 9)).Code())

		c.do(`adjustStock(voucherId: %s, delta: 5, idempotencyKey: "a")`, c.template.VoucherID).OK()
		c.do(`updateCampaign(id: %s, changes: {name: "Renamed"}, vouchers: {update: [{id: %s, changes: {title: "Tea"}}],
			create: [{title: "Cake", price: {amount: "0", currency: "USD"}, stock: 3}]})`, c.template.CampaignID, c.template.VoucherID).OK()
		c.pass()
		assert.Equal(t, []string{"Opening day", "Renamed", "Easter"}, c.each("name"))
		assert.Equal(t, []string{"[Coffee]", "[Tea Cake]", "[Coffee]"}, c.each("vouchers.*.title"))
		assert.Equal(t, []string{"[10]", "[15 3]", "[10]"}, c.each("vouchers.*.stock"))

		// A new time keeps each day's wave as it was: edited, skipped or neither.
		c.reschedule(c.schedule(apptest.Vars{"time": "09:00"})).OK()
		assert.Equal(t, ids, c.each("id"))
		assert.Equal(t, []string{"2027-03-22T09:00:00Z", "2027-03-24T08:00:00Z", "2027-03-29T07:00:00Z"}, c.each("startsAt"))
		coming := c.read(`comingWaves { state edited }`)
		assert.Equal(t, []string{"COMING", "SKIPPED", "COMING", "PLANNED"}, coming.Strings("s.comingWaves.*.state"))
		assert.Equal(t, []string{"false", "false", "true", "false"}, coming.Strings("s.comingWaves.*.edited"))
		c.onWave("prepareWave", inMarch(26, 8)).OK()
		c.do(`updateSeries(id: %s, changes: {timeZone: "UTC"})`, c.id).OK()
		assert.Equal(t, []string{"2027-03-24T09:00:00Z", "2027-03-26T09:00:00Z", "2027-03-29T09:00:00Z"},
			c.read(`nextOpenings`).Strings("s.nextOpenings"))
		assert.Empty(t, c.problems())

		assert.Equal(t, domain.InvalidState, c.do(`deleteCampaign(id: %s)`, c.template.CampaignID).Code())
		c.reschedule(nil).OK()
		assert.Equal(t, ids[:1], c.each("id"))
		assert.Equal(t, domain.InvalidState, c.do(`deleteSeries(id: %s)`, c.id).Code())
		c.do(`deleteCampaign(id: %s)`, ids[0]).OK()
		c.do(`deleteSeries(id: %s)`, c.id).OK()
	})
}

func TestCarryOverNeitherMakesNorLosesUnits(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		c := newCity(t, s, nil).start(apptest.Vars{"carryOver": true, "until": inMarch(27, 0)})
		stocksAre := func(want ...string) {
			t.Helper()
			c.pass()
			assert.Equal(t, want, c.each("vouchers.0.stock"))
			assert.Empty(t, c.problems())
		}
		c.at(inMarch(22, 9))
		first := c.each("vouchers.0.id")[0]
		var orders []string
		for _, buyer := range []string{"ann", "bo", "cy"} {
			orders = append(orders, s.Buyer(buyer).Buy(first, "key").OrderID)
		}
		stocksAre("10", "10")
		c.at(inMarch(22, 11))
		stocksAre("3", "17")
		c.do(`cancelOrder(orderId: %q)`, orders[0]).OK()
		stocksAre("2", "18")

		c.do(`adjustStock(voucherId: %s, delta: -4, idempotencyKey: "a")`, c.template.VoucherID).OK()
		stocksAre("2", "14")
		c.onWave("skipWave", inMarch(24, 9)).OK()
		stocksAre("2", "14")
		assert.Equal(t, "2027-03-26T09:00:00Z", c.each("startsAt")[1])
		c.onWave("prepareWave", inMarch(24, 9)).OK()
		c.at(inMarch(24, 9))
		c.at(inMarch(24, 11))
		stocksAre("2", "0", "20")
		assert.Equal(t, domain.InvalidState, c.do(`deleteCampaign(id: %s)`, c.each("id")[1]).Code())

		c.at(inMarch(26, 9))
		c.at(inMarch(26, 11))
		c.do(`cancelOrder(orderId: %q)`, orders[1]).OK()
		stocksAre("2", "0", "20")

		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			_, err := tx.ExecContext(t.Context(), "UPDATE vouchers SET stock = stock + 1, remaining = remaining + 1 WHERE id = "+first)
			return err
		}))
		assert.Equal(t, []string{"Voucher " + first + " of a wave has a stock of 3, but its first stock, adjustments and carry-overs make 2."},
			c.problems())
	})
}

func TestASkippedWaveWithAGrantPassesItsCarriedUnitsOn(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		c := newCity(t, s, nil).start(apptest.Vars{"carryOver": true})
		grantFrom := func(wave int) {
			c.do(`grantVoucher(voucherId: %s, buyerId: "kim", idempotencyKey: "a")`, c.each("vouchers.0.id")[wave]).OK()
		}
		c.at(inMarch(22, 9))
		c.at(inMarch(22, 11))
		grantFrom(1)
		c.onWave("skipWave", inMarch(24, 9)).OK()
		assert.Equal(t, []string{"0", "10", "20"}, c.each("vouchers.0.stock"))

		// Only nine of the ten carried units are still free.
		c.do(`adjustStock(voucherId: %s, delta: -10, idempotencyKey: "a")`, c.each("vouchers.0.id")[2]).OK()
		grantFrom(2)
		c.onWave("skipWave", inMarch(26, 9)).OK()
		assert.Equal(t, []string{"0", "10", "1", "19"}, c.each("vouchers.0.stock"))
		assert.Empty(t, c.problems())
	})
}

func TestAComingWaveFollowsItsTemplatesGroup(t *testing.T) {
	t.Parallel()
	c := newCity(t, apptest.Embedded(t), nil).start(nil)
	group := c.As(domain.Manager).Must(`mutation($ids: [ID!]!) {
		made: createMerchantGroup(name: "Dining", merchantIds: $ids) { merchantGroup { id } } }`,
		apptest.Vars{"ids": []any{addMerchantNamed(c.Shop, "Cafe")}}).String("made.merchantGroup.id")
	c.do(`updateVoucher(id: %s, changes: {merchantGroupId: %s})`, c.template.VoucherID, group).OK()
	c.pass()
	assert.Equal(t, "Dining", c.read(`report { rows { campaign { vouchers { merchantGroup { name } } } } }`).
		Get("s.report.rows.0.campaign.vouchers.0.merchantGroup.name"))
}

func TestAWaveHasItsTemplatesInvitedBuyers(t *testing.T) {
	t.Parallel()
	c := newCity(t, apptest.Embedded(t), nil)
	invite := func(mutation string, ids ...string) {
		c.As(domain.Manager).Must(`mutation($id: ID!, $ids: [String!]!) { `+mutation+`(campaignId: $id, buyerIds: $ids) { `+seriesRefusals+` } }`,
			apptest.Vars{"id": c.template.CampaignID, "ids": ids})
	}
	crowd := make([]string, invitations.MaxIDs)
	for i := range crowd {
		crowd[i] = fmt.Sprint("resident-", i)
	}
	c.do(`updateCampaign(id: %s, changes: {invitedOnly: true})`, c.template.CampaignID).OK()
	invite("addInvitedBuyers", crowd...)
	invite("addInvitedBuyers", "zoe")
	c.start(nil).pass()
	invite("removeInvitedBuyers", "resident-7")
	c.pass()
	c.at(inMarch(22, 9))
	for buyer, want := range map[string]domain.Code{"zoe": "", "resident-8": "", "resident-7": domain.NotInvited} {
		assert.Equal(t, want, c.Buyer(buyer).Buy(c.each("vouchers.0.id")[0], "key").Code(), buyer)
	}
}

func TestASeriesReportSumsItsWaves(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		voucher := apptest.Vars{"faceValue": apptest.Money("20", "EUR"), "validUntil": inMarch(2, 9), "returnWhenLapsed": true}
		c := newCity(t, s, voucher).start(nil)
		buy := func(wave int, buyer string) apptest.Purchase {
			return s.Buyer(buyer).Buy(c.each("vouchers.0.id")[wave], "key")
		}
		c.at(inMarch(22, 9))
		c.do(`redeemCode(code: %q)`, buy(0, "ann").VoucherCode).OK()
		c.do(`cancelOrder(orderId: %q)`, buy(0, "bo").OrderID).OK()
		buy(0, "cy").OK()
		c.at(inMarch(24, 9))
		buy(1, "di").OK()
		c.do(`redeemCode(code: %q)`, s.Buyer("outsider").Buy(s.Sale(nil, nil).VoucherID, "key").VoucherCode).OK()

		report := c.read(`report { total { issued redeemed lapsed committed { amount currency } spent { amount } } rows { figures { issued } } }`)
		assert.JSONEq(t, `{"issued": 3, "redeemed": 1, "lapsed": 1,
			"committed": [{"amount": "40.00", "currency": "EUR"}], "spent": [{"amount": "20.00"}]}`, report.JSON("s.report.total"))
		assert.Equal(t, []string{"2", "1", "0"}, report.Strings("s.report.rows.*.figures.issued"))

		filtered := s.As(domain.Manager).Must(`query($id: ID!) {
			orders(filter: {seriesId: $id}) { totalCount nodes { buyerId } }
			settlement(seriesId: $id, from: "2027-03-01T00:00:00Z", until: "2027-04-01T00:00:00Z") { redemptions }
		}`, apptest.Vars{"id": c.id})
		assert.ElementsMatch(t, []string{"ann", "bo", "cy", "di"}, filtered.Strings("orders.nodes.*.buyerId"))
		assert.Equal(t, 4, filtered.Int("orders.totalCount"))
		assert.Equal(t, []string{"1"}, filtered.Strings("settlement.*.redemptions"))
		export := s.As(domain.Manager).Get("/export/orders.csv?seriesId=" + c.id).Body
		assert.Contains(t, export, ",ann,")
		assert.NotContains(t, export, "outsider")
	})
}

func TestABadSeriesIsRefusedWhole(t *testing.T) {
	t.Parallel()
	c := newCity(t, apptest.Embedded(t), nil).start(nil)
	imported := apptest.Vars{"codeSource": "IMPORTED", "stock": 0}
	for field, inputs := range map[string][]apptest.Vars{
		"name":           {{"name": " "}},
		"slug":           {{"slug": "SPRING"}, {"slug": "a/b"}, {"slug": ""}},
		"timeZone":       {{"timeZone": "Mars/Olympus"}},
		"perBuyerLimit":  {{"perBuyerLimit": 0}},
		"schedule.days":  {{"schedule": c.schedule(apptest.Vars{"days": []string{}})}},
		"schedule.time":  {{"schedule": c.schedule(apptest.Vars{"time": "24:00"})}},
		"schedule.until": {{"schedule": c.schedule(apptest.Vars{"until": inMarch(22, 8)})}},
		"schedule.templateCampaignId": {
			{"schedule": c.schedule(apptest.Vars{"templateCampaignId": c.Draft(nil, imported).CampaignID})},
			{"schedule": c.schedule(apptest.Vars{"templateCampaignId": c.each("id")[0]})},
			{"schedule": c.schedule(apptest.Vars{"templateCampaignId": "999"})},
		},
	} {
		for _, changes := range inputs {
			input := apptest.Vars{"name": "Autumn"}
			maps.Copy(input, changes)
			assert.Equal(t, "input."+field, c.create(input).Problem().Field)
		}
	}
	assert.Equal(t, 1, c.As(domain.Viewer).Must(`{ allSeries { id } }`, nil).Len("allSeries"))
	assert.Contains(t, c.do(`createVoucher(campaignId: %s, input: {title: "Gift", price: {amount: "0", currency: "USD"}, stock: 0,
		codeSource: IMPORTED})`, c.template.CampaignID).Problem().Message, "imported codes")
	assert.Equal(t, domain.StaleVersion, c.do(`updateSeries(id: %s, changes: {name: "Old"}, ifVersion: 1)`, c.id).Code())
	for _, name := range []string{"Spring", "消费券"} {
		slug := c.create(apptest.Vars{"name": name}).OK().String("createSeries.series.slug")
		assert.Equal(t, http.StatusOK, c.visit("/s/"+slug).Status, "a series with nothing to show yet")
	}
}
