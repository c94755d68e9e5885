package acceptance_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const useTerms = "validDays hours { days from until } minimumSpend { amount currency } returnWhenLapsed buyerMayReturn"

func hoursOn(from, until string, days ...string) []apptest.Vars {
	return []apptest.Vars{{"days": append([]string{}, days...), "from": from, "until": until}}
}

func changeTerms(s *apptest.Shop, sale apptest.Sale, changes apptest.Vars) *apptest.Answer {
	return s.As(domain.Manager).Do(`mutation($id: ID!, $changes: VoucherChanges!) {
		r: updateVoucher(id: $id, changes: $changes) { voucher { `+useTerms+` } userErrors { code message field } }
	}`, apptest.Vars{"id": sale.VoucherID, "changes": changes})
}

func TestAnOrderKeepsTheTermsThatItWasBoughtOn(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		evening := time.Date(2031, 3, 1, 15, 55, 0, 0, time.UTC) // Saturday, 23:55 in Shanghai.
		s.Clock.Set(evening)
		owner, kim := s.As(domain.Owner), s.Buyer("kim")
		sale := s.Sale(apptest.Vars{"timeZone": "Asia/Shanghai"}, apptest.Vars{
			"price": apptest.Money("8.20", "USD"), "perBuyerLimit": 2, "validDays": 7, "minimumSpend": apptest.Money("100", "USD"),
			"hours": hoursOn("22:00", "02:00", "SATURDAY", "FRIDAY", "FRIDAY"), "returnWhenLapsed": true, "buyerMayReturn": true,
		})
		const want = `{"validDays": 7, "hours": [{"days": ["FRIDAY", "SATURDAY"], "from": "22:00", "until": "02:00"}],
			"minimumSpend": {"amount": "100.00", "currency": "USD"}, "returnWhenLapsed": true, "buyerMayReturn": true}`
		assert.JSONEq(t, want, s.Anonymous().Must(`query($id: ID!) { voucher(id: $id) { `+useTerms+` } }`,
			apptest.Vars{"id": sale.VoucherID}).JSON("voucher"))
		copied := owner.Must(`mutation($id: ID!) { r: duplicateCampaign(id: $id) { campaign { vouchers { `+useTerms+` } } } }`,
			apptest.Vars{"id": sale.CampaignID})
		assert.JSONEq(t, want, copied.JSON("r.campaign.vouchers.0"))

		purchase := `mutation($id: ID!) { r: purchaseVoucher(voucherId: $id, idempotencyKey: "a") {
			order { id lapsed timeZone ` + useTerms + ` } } }`
		planned := kim.Must(purchase, apptest.Vars{"id": sale.VoucherID})
		unplanned := kim.Must(strings.Replace(purchase, "lapsed", "lapsed @include(if: true)", 1), apptest.Vars{"id": sale.VoucherID})
		assert.Equal(t, unplanned.Body, planned.Body)
		first := planned.String("r.order.id")

		owner.Must(`mutation($id: ID!) { updateCampaign(id: $id, changes: {timeZone: "UTC"}) { userErrors { code } } }`,
			apptest.Vars{"id": sale.CampaignID})
		second := kim.Buy(sale.VoucherID, "b").OrderID
		cleared := changeTerms(s, sale, apptest.Vars{"validDays": nil, "hours": nil, "minimumSpend": nil, "buyerMayReturn": false})
		assert.JSONEq(t, `{"validDays": null, "hours": [], "minimumSpend": null, "returnWhenLapsed": true, "buyerMayReturn": false}`,
			cleared.OK().JSON("r.voucher"))
		assert.Contains(t, owner.Must(`{ auditLog(first: 1) { nodes { changes { field old new } } } }`, nil).Body,
			`{"field":"hours","old":"FRIDAY,SATURDAY 22:00-02:00","new":null}`)

		s.Clock.Advance(10 * time.Minute) // The days count from payment, which in Shanghai is on Sunday.
		paid := func(id string) *apptest.Answer {
			owner.Must(hookPayMutation, apptest.Vars{"id": id, "reference": id})
			return owner.Must(`query($id: ID!) { terms: order(id: $id) { `+useTerms+` }
				order(id: $id) { validUntil timeZone withinHours } }`, apptest.Vars{"id": id})
		}
		inShanghai, inUTC := paid(first), paid(second)
		assert.JSONEq(t, want, inShanghai.JSON("terms"))
		assert.JSONEq(t, `{"validUntil": "2031-03-08T16:00:00Z", "timeZone": "Asia/Shanghai", "withinHours": true}`,
			inShanghai.JSON("order"))
		assert.JSONEq(t, `{"validUntil": "2031-03-08T00:00:00Z", "timeZone": "UTC", "withinHours": false}`, inUTC.JSON("order"))
	})
}

func TestTermsThatCannotWorkAreRefusedByField(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	now := s.Clock.Freeze()
	sale := s.Draft(nil, apptest.Vars{"stock": 0, "codeSource": "IMPORTED", "faceValue": apptest.Money("30", "CNY")})
	for _, c := range []struct {
		field   string
		changes apptest.Vars
	}{
		{"validDays", apptest.Vars{"validDays": 0}},
		{"validDays", apptest.Vars{"validDays": 2, "validFrom": now.Add(72 * time.Hour)}},
		{"hours.0.days", apptest.Vars{"hours": hoursOn("09:00", "17:00")}},
		{"hours.0.from", apptest.Vars{"hours": hoursOn("9:00", "17:00", "MONDAY")}},
		{"hours.0.until", apptest.Vars{"hours": hoursOn("09:00", "24:00", "MONDAY")}},
		{"minimumSpend.amount", apptest.Vars{"minimumSpend": apptest.Money("-1", "CNY")}},
		{"minimumSpend.currency", apptest.Vars{"minimumSpend": apptest.Money("100", "USD")}},
		{"returnWhenLapsed", apptest.Vars{"returnWhenLapsed": true}},
		{"buyerMayReturn", apptest.Vars{"buyerMayReturn": true}},
	} {
		problem := changeTerms(s, sale, c.changes).Problem()
		assert.Equal(t, domain.InvalidInput, problem.Code, c.field)
		assert.Equal(t, "changes."+c.field, problem.Field)
	}

	presale := s.Draft(apptest.Vars{"startsAt": now.Add(72 * time.Hour), "endsAt": now.Add(96 * time.Hour)},
		apptest.Vars{"validDays": 2, "validFrom": now.Add(72 * time.Hour)})
	moved := s.As(domain.Owner).Do(`mutation($id: ID!, $at: DateTime) {
		updateCampaign(id: $id, changes: {startsAt: $at}) { userErrors { code message field } }
	}`, apptest.Vars{"id": presale.CampaignID, "at": now})
	assert.Equal(t, "changes.startsAt", moved.Problem().Field)
}

func TestAPersonalLinkLastsAsLongAsAnExtendedOrder(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	owner, until := s.As(domain.Owner), s.Clock.Freeze().Add(time.Minute)
	sale := s.Sale(apptest.Vars{"invitedOnly": true}, apptest.Vars{"validUntil": until})
	owner.Must(`mutation($id: ID!) { addInvitedBuyers(campaignId: $id, buyerIds: ["kim"]) { userErrors { code } } }`,
		apptest.Vars{"id": sale.CampaignID})
	campaign := owner.Must(`query($id: ID!) { campaign(id: $id) { id } }`, apptest.Vars{"id": sale.CampaignID})
	token, err := s.App.Auth.PersonalToken(campaign.ID("campaign.id"), "kim", 0)
	require.NoError(t, err)
	bought := s.Buyer("kim").Buy(sale.VoucherID, "a")
	owner.Must(`mutation($id: ID, $until: DateTime!) { extendValidity(orderId: $id, validUntil: $until) { userErrors { code } } }`,
		apptest.Vars{"id": bought.OrderID, "until": until.Add(time.Hour)})

	s.Clock.Set(until)
	assert.Equal(t, bought.VoucherCode, s.Bearer(token).Must(`{ orders { nodes { code } } }`, nil).String("orders.nodes.0.code"))
}
