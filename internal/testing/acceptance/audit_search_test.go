package acceptance_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const auditSearch = `query($search: String, $kind: String, $actor: ID, $campaign: ID, $from: DateTime, $until: DateTime) {
	auditLog(search: $search, actorKind: $kind, actorId: $actor, campaignId: $campaign, from: $from, until: $until) {
		totalCount nodes { action subjectName actorId campaign { name } } } }`

func TestTheAuditLogIsSearchedByWordsPersonAndDate(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		one, two := hireStaff(s, "kim@north.example", domain.Manager, nil), hireStaff(s, "kim@south.example", domain.Manager, nil)
		const create = `mutation($name: String!) { createMerchant(name: $name) { merchant { id } } }`
		s.Clock.Advance(time.Hour)
		start := s.Clock.Freeze()
		one.Must(create, apptest.Vars{"name": "CAFÉ Crème"})
		s.Clock.Advance(time.Minute)
		two.Must(create, apptest.Vars{"name": "100% 咖啡"})
		later := start.Add(time.Minute).In(time.FixedZone("", 8*3600))

		for _, c := range []struct {
			filter apptest.Vars
			want   []string
		}{
			{apptest.Vars{"search": " creme  cafe "}, []string{"CAFÉ Crème"}},
			{apptest.Vars{"search": "%"}, []string{"100% 咖啡"}},
			{apptest.Vars{"search": "咖啡 KIM"}, []string{"100% 咖啡"}},
			{apptest.Vars{"search": "south.example"}, []string{"kim"}},
			{apptest.Vars{"kind": "staff", "actor": two.id}, []string{"100% 咖啡", "kim"}},
			{apptest.Vars{"from": start, "until": later}, []string{"CAFÉ Crème"}},
			{apptest.Vars{"from": later}, []string{"100% 咖啡"}},
		} {
			answer := one.Must(auditSearch, c.filter)
			assert.Equal(t, c.want, answer.Strings("auditLog.nodes.*.subjectName"), c.filter)
			assert.Equal(t, len(c.want), answer.Int("auditLog.totalCount"), c.filter)
		}
		for field, filter := range map[string]apptest.Vars{
			"until": {"from": later, "until": start}, "actorKind": {"actor": one.id}, "search": {"search": "a\x00"},
		} {
			assert.Equal(t, field, one.Do(auditSearch, filter).Problem().Field)
		}
		assert.Subset(t, one.Must(`{ auditActors { detail } }`, nil).Strings("auditActors.*.detail"), []string{one.email, two.email})
	})
}

func TestAVouchersChangesAreInItsCampaignsHistory(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		manager, spring := s.As(domain.Manager), s.Sale(apptest.Vars{"name": "Spring"}, nil)
		s.Sale(apptest.Vars{"name": "Autumn"}, nil)
		manager.Must(`mutation($id: ID!) { adjustStock(voucherId: $id, delta: 1, idempotencyKey: "k") { userErrors { code message } } }`,
			apptest.Vars{"id": spring.VoucherID})
		for _, filter := range []apptest.Vars{{"campaign": spring.CampaignID}, {"search": "spring"}} {
			answer := manager.Must(auditSearch, filter)
			assert.ElementsMatch(t, []string{"voucher.stock_adjusted", "campaign.published", "voucher.created", "campaign.created"},
				answer.Strings("auditLog.nodes.*.action"))
			assert.Equal(t, "Spring", answer.String("auditLog.nodes.0.campaign.name"))
		}
	})
}
