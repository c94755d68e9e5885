package acceptance_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const (
	createCampaignMutation = `mutation($input: CampaignInput!) { createCampaign(input: $input) {
		campaign { id vouchers { id price { amount currency } } } userErrors { code message field } } }`
	updateCampaignMutation = `mutation($id: ID!, $changes: CampaignChanges!, $ifVersion: Int, $vouchers: VoucherEdits) {
		updateCampaign(id: $id, changes: $changes, ifVersion: $ifVersion, vouchers: $vouchers) {
			campaign { name version startsAt endsAt drawAt checkoutUrl vouchers { id title stock remaining version endsAt } }
			userErrors { code message field } } }`
)

func editCampaign(s *apptest.Shop, id string, changes apptest.Vars) *apptest.Answer {
	return s.As(domain.Manager).Do(updateCampaignMutation, apptest.Vars{"id": id, "changes": changes})
}

// actOnCampaign runs publishCampaign, pauseCampaign, resumeCampaign or endCampaign.
func actOnCampaign(s *apptest.Shop, verb, id string) *apptest.Answer {
	return s.As(domain.Manager).Do(`mutation($id: ID!) { r: `+verb+`Campaign(id: $id) {
		campaign { status version vouchers { status } } userErrors { code message field } } }`, apptest.Vars{"id": id})
}

func deleteFromCatalogue(s *apptest.Shop, kind, id string) *apptest.Answer {
	return s.As(domain.Manager).Do(`mutation($id: ID!) { r: delete`+kind+`(id: $id) { deletedId userErrors { code message field } } }`, apptest.Vars{"id": id})
}

func assertRefusedAt(t *testing.T, answer *apptest.Answer, code domain.Code, field string) {
	t.Helper()
	assert.Equal(t, string(code)+" at "+field, string(answer.Code())+" at "+answer.Problem().Field, answer.Body)
}

func plainVoucher(title string) apptest.Vars {
	return apptest.Vars{"title": title, "price": apptest.Money("0", "USD"), "stock": 10}
}

func TestCampaignMovesOnlyAsItsStateAllows(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, version := s.Draft(nil, nil), 1
		for i, step := range []struct {
			refused      []string
			purchase     domain.Code
			verb, status string
		}{
			{[]string{"pause", "resume", "end"}, domain.NotFound, "publish", "LIVE"},
			{[]string{"publish", "resume"}, "", "pause", "PAUSED"},
			{[]string{"publish", "pause"}, domain.Paused, "resume", "LIVE"},
			{nil, "", "end", "ENDED"},
			{[]string{"publish", "pause", "resume", "end"}, domain.Ended, "", ""},
		} {
			for _, verb := range step.refused {
				assertRefusedAt(t, actOnCampaign(s, verb, sale.CampaignID), domain.InvalidState, "id")
			}
			assert.Equal(t, step.purchase, s.Buyer(fmt.Sprint("buyer-", i)).Buy(sale.VoucherID, "k").Code())
			if step.verb != "" {
				moved := actOnCampaign(s, step.verb, sale.CampaignID).OK()
				version++
				assert.Equal(t, step.status, moved.String("r.campaign.status"))
				assert.Equal(t, version, moved.Int("r.campaign.version"))
			}
		}
		assertRefusedAt(t, actOnCampaign(s, "publish", "999"), domain.NotFound, "id")
	})
}

func TestCampaignThatRanOutStaysEnded(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		end := s.Clock.Freeze().Add(time.Minute)
		sale := s.Sale(apptest.Vars{"endsAt": end}, nil)
		s.Clock.Set(end)
		assertRefusedAt(t, editCampaign(s, sale.CampaignID, apptest.Vars{"endsAt": end.Add(time.Hour)}), domain.InvalidState, "changes.endsAt")
		assertRefusedAt(t, addVoucher(s, sale.CampaignID, plainVoucher("Late")), domain.InvalidState, "campaignId")
		editCampaign(s, sale.CampaignID, apptest.Vars{"name": "Last year", "endsAt": end}).OK()
	})
}

func TestCampaignEditReachesTheSaleAndKeepsWhatIsLeftOut(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		now := s.Clock.Freeze()
		start := now.Add(time.Hour).In(time.FixedZone("", 8*60*60))
		sale := s.Sale(apptest.Vars{"startsAt": start, "timeZone": "Europe/Berlin", "checkoutUrl": "https://shop.example/{orderId}"}, nil)
		require.Equal(t, domain.NotStarted, s.Buyer("kim").Buy(sale.VoucherID, "k").Code())

		for range 2 { // The second changes nothing.
			saved := editCampaign(s, sale.CampaignID, apptest.Vars{"name": "Renamed", "timeZone": "Asia/Tokyo"}).OK()
			assert.Equal(t, start.UTC(), saved.Time("updateCampaign.campaign.startsAt"))
			assert.Equal(t, "https://shop.example/{orderId}", saved.String("updateCampaign.campaign.checkoutUrl"))
			assert.Equal(t, 3, saved.Int("updateCampaign.campaign.version"))
		}
		editCampaign(s, sale.CampaignID, apptest.Vars{"startsAt": now, "checkoutUrl": nil}).OK()
		s.Buyer("kim").Buy(sale.VoucherID, "k").OK()
		read := s.Anonymous().Must(`query($id: ID!) { campaign(id: $id) { checkoutUrl version } }`, apptest.Vars{"id": sale.CampaignID})
		assert.JSONEq(t, `{"checkoutUrl": null, "version": 4}`, read.JSON("campaign"))
	})
}

func TestCampaignSavedTwiceAtOneVersionKeepsOneEdit(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, manager := s.Draft(nil, nil), s.As(domain.Manager)
		codes := make([]domain.Code, 6)
		var editors sync.WaitGroup
		for i := range codes {
			editors.Go(func() {
				codes[i] = manager.Do(updateCampaignMutation, apptest.Vars{"id": sale.CampaignID, "ifVersion": 1, "changes": apptest.Vars{"name": fmt.Sprint(i)}}).Code()
			})
		}
		editors.Wait()
		require.ElementsMatch(t, append(slices.Repeat([]domain.Code{domain.StaleVersion}, 5), ""), codes)
		assert.Equal(t, slices.Index(codes, ""), manager.Must(`{ campaigns { nodes { name } } }`, nil).Int("campaigns.nodes.0.name"))
	})
}

func TestCampaignAndItsVouchersAreSavedWholeOrNotAtAll(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, nil)
		spare := addVoucher(s, sale.CampaignID, plainVoucher("Spare")).OK().String("createVoucher.voucher.id")
		other := s.Draft(nil, nil)
		s.Buyer("kim").Buy(sale.VoucherID, "k").OK()
		save := func(deleted string) *apptest.Answer {
			return s.As(domain.Manager).Do(updateCampaignMutation, apptest.Vars{"id": sale.CampaignID, "changes": apptest.Vars{"name": "New"}, "vouchers": apptest.Vars{
				"create": []any{plainVoucher("Tea")}, "delete": []string{deleted},
				"update": []any{apptest.Vars{"id": sale.VoucherID, "ifVersion": 1, "changes": apptest.Vars{"title": "Latte"}}},
			}})
		}
		before := wholeCatalogue(s)
		assertRefusedAt(t, save(other.VoucherID), domain.NotFound, "vouchers.delete.0")
		assertRefusedAt(t, save(sale.VoucherID), domain.InvalidInput, "vouchers.delete.0")
		assert.Equal(t, before, wholeCatalogue(s))

		saved := save(spare).OK()
		assert.Equal(t, []string{"Latte", "Tea"}, saved.Strings("updateCampaign.campaign.vouchers.*.title"))
		assert.Equal(t, []string{"9", "10"}, saved.Strings("updateCampaign.campaign.vouchers.*.remaining"))
		s.Buyer("kim").Buy(saved.String("updateCampaign.campaign.vouchers.1.id"), "k").OK()
		assertRefusedAt(t, save(spare), domain.StaleVersion, "vouchers.update.0.ifVersion")
	})
}

func TestCampaignHoldsAtMost500Vouchers(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		full := s.Sale(apptest.Vars{"vouchers": slices.Repeat([]any{plainVoucher("One of many")}, 500)}, nil)
		assertRefusedAt(t, addVoucher(s, full.CampaignID, plainVoucher("One more")), domain.InvalidInput, "campaignId")
		deleteFromCatalogue(s, "Voucher", full.VoucherID).OK()
		addVoucher(s, full.CampaignID, plainVoucher("One more")).OK()
		deleteFromCatalogue(s, "Campaign", full.CampaignID).OK()
	})
}

func TestCampaignCopyIsAFreshDraftWithItsDatesMoved(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Set(time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC))
		sale := s.Sale(apptest.Vars{"externalId": "jan"}, apptest.Vars{"validUntil": "2027-02-01T00:00:00Z"})
		s.Buyer("kim").Buy(sale.VoucherID, "k").OK()
		duplicate := func(start, externalID string) *apptest.Answer {
			return s.As(domain.Manager).Do(`mutation($id: ID!, $start: DateTime, $externalId: String) {
				r: duplicateCampaign(id: $id, startsAt: $start, externalId: $externalId) {
					campaign { externalId status startsAt endsAt version vouchers { stock remaining validFrom validUntil counts { orders } } }
					userErrors { code message field } } }`, apptest.Vars{"id": sale.CampaignID, "start": start, "externalId": externalID})
		}
		assertRefusedAt(t, duplicate("2027-01-08T11:00:00Z", "jan"), domain.AlreadyExists, "externalId")
		assertRefusedAt(t, duplicate("9000-12-30T00:00:00Z", "far"), domain.InvalidInput, "startsAt")
		assert.JSONEq(t, `{"externalId": "feb", "status": "DRAFT", "startsAt": "2027-01-08T11:00:00Z", "endsAt": "2027-01-09T12:00:00Z", "version": 1,
			"vouchers": [{"stock": 10, "remaining": 10, "validFrom": null, "validUntil": "2027-02-08T00:00:00Z", "counts": {"orders": 0}}]}`,
			duplicate("2027-01-08T11:00:00Z", "feb").OK().JSON("r.campaign"))
		assert.Equal(t, 9, s.Remaining(sale.VoucherID))
	})
}

func TestCampaignWithOrdersCannotBeDeleted(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sold, unsold := s.Sale(nil, nil), s.Sale(nil, apptest.Vars{"stock": 0})
		order := s.Buyer("kim").Buy(sold.VoucherID, "k").OrderID
		s.As(domain.Shop).Must(`mutation($id: ID!) { cancelOrder(orderId: $id) { userErrors { code } } }`, apptest.Vars{"id": order})
		assertRefusedAt(t, deleteFromCatalogue(s, "Campaign", sold.CampaignID), domain.InvalidState, "id")
		assertRefusedAt(t, deleteFromCatalogue(s, "Voucher", sold.VoucherID), domain.InvalidState, "id")

		require.Equal(t, domain.SoldOut, s.Buyer("kim").Buy(unsold.VoucherID, "k").Code())
		assert.Equal(t, unsold.CampaignID, deleteFromCatalogue(s, "Campaign", unsold.CampaignID).OK().String("r.deletedId"))
		assert.Equal(t, domain.NotFound, s.Buyer("kim").Buy(unsold.VoucherID, "k").Code())
		assertRefusedAt(t, deleteFromCatalogue(s, "Campaign", unsold.CampaignID), domain.NotFound, "id")
		assert.NotEqual(t, unsold, s.Draft(nil, nil), "an ID was used again")
	})
}

func TestCampaignChangesAreAuditedWithOldAndNewValues(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, nil)
		editCampaign(s, sale.CampaignID, apptest.Vars{"name": "Closing day", "timeZone": "UTC"}).OK()
		editVoucher(s, sale.VoucherID, apptest.Vars{"price": apptest.Money("8.2", "USD")}).OK()
		for _, verb := range []string{"pause", "resume", "end"} {
			actOnCampaign(s, verb, sale.CampaignID).OK()
		}
		deleteFromCatalogue(s, "Campaign", sale.CampaignID).OK()

		log := s.As(domain.Manager).Must(`{
			c: auditLog(subjectType: "campaign") { nodes { actor action changes { field old new } } }
			v: auditLog(subjectType: "voucher") { nodes { actor action changes { field old new } } } }`, nil)
		assert.Equal(t, []string{
			"campaign.deleted", "campaign.ended", "campaign.resumed", "campaign.paused", "campaign.updated", "campaign.published", "campaign.created",
		}, log.Strings("c.nodes.*.action"))
		assert.Equal(t, []string{"voucher.deleted", "voucher.updated", "voucher.created"}, log.Strings("v.nodes.*.action"))
		assert.JSONEq(t, `[{"field": "status", "old": "LIVE", "new": "PAUSED"}]`, log.JSON("c.nodes.3.changes"))
		assert.JSONEq(t, `[{"field": "name", "old": "Opening day", "new": "Closing day"}]`, log.JSON("c.nodes.4.changes"))
		assert.JSONEq(t, `{"actor": "manager", "action": "voucher.updated", "changes": [{"field": "price", "old": "0.00 USD", "new": "8.20 USD"}]}`, log.JSON("v.nodes.1"))
	})
}
