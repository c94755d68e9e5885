package acceptance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/webhooktest"
)

const updateStaffMutation = `mutation($id: ID!, $name: String, $email: String) {
	updateStaff(id: $id, name: $name, email: $email) { staff { name email } userErrors { code field message } } }`

func TestANameOrAddressCanBeCorrected(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		owner, kim := s.As(domain.Owner), hireStaff(s, "kmi@example.com", domain.Viewer, nil)
		owner.Must(updateStaffMutation, apptest.Vars{"id": kim.id, "email": " Kim@Example.com"})
		owner.Must(updateStaffMutation, apptest.Vars{"id": kim.id, "name": "Kim"})
		assert.JSONEq(t, `{"name":"Kim","email":"kim@example.com"}`, kim.Must(`{ me { name email } }`, nil).JSON("me"))
		signInWith(s.Browser(), "kim@example.com", staffPassword).OK()
		assert.Equal(t, domain.InvalidInput, signInWith(s.Browser(), "kmi@example.com", staffPassword).Code())

		lee, link := inviteByEmail(s, "stranger@example.com", domain.Viewer, nil)
		for email, want := range map[string]domain.Code{"KIM@example.com": domain.AlreadyExists, "lee": domain.InvalidInput} {
			assert.Equal(t, want, owner.Do(updateStaffMutation, apptest.Vars{"id": lee, "email": email}).Code())
		}
		owner.Must(updateStaffMutation, apptest.Vars{"id": lee, "email": "lee@example.com"})
		assert.Equal(t, domain.NotFound, s.Browser().Do(acceptMutation, apptest.Vars{"token": link, "password": staffPassword}).Code())
	})
}

func TestAnInvitationLinkFollowsThePublicURL(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t, func(cfg *app.Config) { cfg.PublicURL = "https://sale.example.com" })
	answer := s.As(domain.Owner).Must(`mutation { inviteStaff(name: "Kim", email: "kim@example.com", role: VIEWER) { url token } }`, nil)
	assert.Equal(t, "https://sale.example.com/admin/invitation#token="+answer.String("inviteStaff.token"), answer.String("inviteStaff.url"))
}

func TestRepeatingACreateMakesOneKeyOrReceiver(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		const createKey = `mutation($key: String) {
			createApiKey(name: "Backend", role: SHOP, idempotencyKey: $key) { apiKey { id } secret userErrors { code field message } } }`
		owner, same := s.As(domain.Owner), apptest.Vars{"key": "0123456789abcdef"}
		before := owner.Must(`{ apiKeys { id } }`, nil).Len("apiKeys")
		assert.Equal(t, map[domain.Code]int{"": 4}, codesOfRace(4, func(int) *apptest.Answer { return owner.Do(createKey, same) }))
		assert.Equal(t, before+1, owner.Must(`{ apiKeys { id } }`, nil).Len("apiKeys"))
		made := owner.Must(createKey, same)
		secret := made.String("createApiKey.secret")
		assert.Equal(t, domain.Shop, signedInRole(s.Bearer(secret)))

		other := hireStaff(s, "kim@example.com", domain.Owner, nil)
		assert.NotEqual(t, secret, other.Must(createKey, same).String("createApiKey.secret"))
		assert.Equal(t, domain.InvalidInput, owner.Do(createKey, apptest.Vars{"key": "1"}).Code())
		owner.Must(`mutation($id: ID!) { revokeApiKey(id: $id) { secret } }`, apptest.Vars{"id": made.String("createApiKey.apiKey.id")})
		assert.Equal(t, domain.InvalidState, owner.Do(createKey, same).Code())

		const createReceiver = `mutation($url: String!) {
			createWebhook(url: $url, events: ["order.created"], idempotencyKey: "k") { webhook { id } secret } }`
		to := apptest.Vars{"url": webhooktest.Start(t).URL}
		assert.Equal(t, map[domain.Code]int{"": 8}, codesOfRace(8, func(int) *apptest.Answer { return owner.Do(createReceiver, to) }))
		assert.Equal(t, 1, owner.Must(`{ webhooks { id } }`, nil).Len("webhooks"))
		assert.Equal(t, owner.Must(createReceiver, to).JSON("createWebhook"), owner.Must(createReceiver, to).JSON("createWebhook"))
	})
}
