package acceptance_test

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const (
	staffPassword = "correct horse battery"

	createOwnerMutation = `mutation($token: String!, $email: String!, $password: String!) {
		createOwner(token: $token, name: "Kim", email: $email, password: $password) { me { role email } userErrors { code field } } }`
	inviteStaffMutation = `mutation($name: String!, $email: String!, $role: Role!, $merchant: ID) {
		inviteStaff(name: $name, email: $email, role: $role, merchantId: $merchant) { staff { id invited } token userErrors { code field } } }`
	reinviteMutation = `mutation($id: ID!) { reinviteStaff(id: $id) { token userErrors { code } } }`
	acceptMutation   = `mutation($token: String!, $password: String!) {
		acceptInvitation(token: $token, password: $password) { me { role } userErrors { code field } } }`
	signInMutation = `mutation($email: String!, $password: String!) {
		signIn(email: $email, password: $password) { me { email } userErrors { code message field } } }`
	setRoleMutation = `mutation($id: ID!, $role: Role!, $merchant: ID) {
		setStaffRole(id: $id, role: $role, merchantId: $merchant) { staff { role merchant { name } } userErrors { code field } } }`
	setDisabledMutation = `mutation($id: ID!, $disabled: Boolean!) { setStaffDisabled(id: $id, disabled: $disabled) { userErrors { code } } }`
)

// staffMember is a browser that is signed in to an account.
type staffMember struct {
	*apptest.Client
	id, email string
}

func inviteByEmail(s *apptest.Shop, email string, role domain.Role, merchant any) (id, token string) {
	name, _, _ := strings.Cut(email, "@")
	made := s.As(domain.Owner).Must(inviteStaffMutation, apptest.Vars{"name": name, "email": email, "role": role, "merchant": merchant})
	return made.String("inviteStaff.staff.id"), made.String("inviteStaff.token")
}

func hireStaff(s *apptest.Shop, email string, role domain.Role, merchant any) staffMember {
	id, token := inviteByEmail(s, email, role, merchant)
	browser := s.Browser()
	browser.Must(acceptMutation, apptest.Vars{"token": token, "password": staffPassword})
	return staffMember{browser, id, email}
}

func addMerchantNamed(s *apptest.Shop, name string) string {
	return s.As(domain.Owner).Must(`mutation($name: String!) { createMerchant(name: $name) { merchant { id } } }`, apptest.Vars{"name": name}).
		String("createMerchant.merchant.id")
}

func signInWith(c *apptest.Client, email, password string) *apptest.Answer {
	return c.Do(signInMutation, apptest.Vars{"email": email, "password": password})
}

// signedInRole is "" for a client that is not signed in.
func signedInRole(c *apptest.Client) domain.Role {
	return domain.Role(c.Must(`{ me { role } }`, nil).String("me.role"))
}

// codesOfRace sends n requests at once, and counts their codes.
func codesOfRace(n int, send func(i int) *apptest.Answer) map[domain.Code]int {
	answers := make([]*apptest.Answer, n)
	var requests sync.WaitGroup
	for i := range answers {
		requests.Go(func() { answers[i] = send(i) })
	}
	requests.Wait()
	codes := map[domain.Code]int{}
	for _, answer := range answers {
		codes[answer.Code()]++
	}
	return codes
}

func TestTheSetupLinkMakesOneOwner(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		servers := []*apptest.Shop{s, s.Second()}
		link := func(server *apptest.Shop) string {
			token, _, err := server.App.Auth.SetupToken(t.Context())
			require.NoError(t, err)
			return token
		}
		create := func(c *apptest.Client, token, email, password string) *apptest.Answer {
			return c.Do(createOwnerMutation, apptest.Vars{"token": token, "email": email, "password": password})
		}
		stale := link(s)
		s.Clock.Advance(time.Hour)
		_, invitation := inviteByEmail(s, "lee@example.com", domain.Viewer, nil)
		for _, token := range []string{stale, invitation, ""} {
			assert.Equal(t, domain.NotFound, create(s.Browser(), token, "kim@example.com", staffPassword).Code())
		}
		tokens := []string{link(servers[0]), link(servers[1])}
		assert.Equal(t, domain.NotFound, s.Browser().Do(acceptMutation, apptest.Vars{"token": tokens[0], "password": staffPassword}).Code())
		assert.Equal(t, []apptest.Problem{{Code: domain.InvalidInput, Field: "email"}, {Code: domain.InvalidInput, Field: "password"}},
			create(s.Browser(), tokens[0], "kim", "short").UserErrors)
		assert.True(t, s.Anonymous().Must(`{ needsOwner }`, nil).Bool("needsOwner"))

		browsers := []*apptest.Client{servers[0].Browser(), servers[1].Browser(), servers[0].Browser(), servers[1].Browser()}
		assert.Equal(t, map[domain.Code]int{"": 1, domain.InvalidState: 3}, codesOfRace(len(browsers), func(i int) *apptest.Answer {
			return create(browsers[i], tokens[i/2], fmt.Sprintf("owner%d@example.com", i), staffPassword)
		}))
		var roles []domain.Role
		for _, browser := range browsers {
			roles = append(roles, signedInRole(browser))
		}
		assert.ElementsMatch(t, []domain.Role{domain.Owner, "", "", ""}, roles)
		assert.False(t, s.Anonymous().Must(`{ needsOwner }`, nil).Bool("needsOwner"))
		assert.Empty(t, link(s))
	})
}

func TestAnInvitationWorksOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		owner := s.As(domain.Owner)
		id, token := inviteByEmail(s, " Lee@Example.com", domain.Manager, nil)
		holder := func(token string) any {
			return s.Anonymous().Must(`query($t: String!) { invitedEmail(token: $t) }`, apptest.Vars{"t": token}).Get("invitedEmail")
		}
		accept := func(token, password string) *apptest.Answer {
			return s.Browser().Do(acceptMutation, apptest.Vars{"token": token, "password": password})
		}
		reinvite := func() string {
			return owner.Must(reinviteMutation, apptest.Vars{"id": id}).String("reinviteStaff.token")
		}
		assert.Equal(t, "lee@example.com", holder(token))
		assert.Equal(t, domain.InvalidInput, signInWith(s.Browser(), "lee@example.com", staffPassword).Code())

		s.Clock.Advance(7 * 24 * time.Hour)
		assert.Nil(t, holder(token), "expired")
		replaced, voided := reinvite(), reinvite()
		assert.Nil(t, holder(replaced), "replaced")
		owner.Must(setDisabledMutation, apptest.Vars{"id": id, "disabled": true})
		assert.Equal(t, domain.InvalidState, owner.Do(reinviteMutation, apptest.Vars{"id": id}).Code())
		owner.Must(setDisabledMutation, apptest.Vars{"id": id, "disabled": false})
		assert.Equal(t, domain.NotFound, accept(voided, staffPassword).Code(), "voided by disabling")

		token = reinvite()
		for _, weak := range []string{"123456789", "Lee@example.com", strings.Repeat("x", 257)} {
			assert.Equal(t, apptest.Problem{Code: domain.InvalidInput, Field: "password"}, accept(token, weak).Problem())
		}
		assert.Equal(t, map[domain.Code]int{"": 1, domain.NotFound: 2}, codesOfRace(3, func(int) *apptest.Answer { return accept(token, staffPassword) }))
		assert.JSONEq(t, `[{"name":"Lee","email":"lee@example.com","role":"MANAGER","invited":false,"disabled":false}]`,
			owner.Must(`{ staff { name email role invited disabled } }`, nil).JSON("staff"))

		// For a forgotten password, the old one works until the link is used.
		token = reinvite()
		browser := s.Browser()
		signInWith(browser, "lee@example.com", staffPassword).OK()
		accept(token, "another password").OK()
		assert.Empty(t, signedInRole(browser))
		assert.Equal(t, domain.InvalidInput, signInWith(browser, "lee@example.com", staffPassword).Code())
	})
}

func TestBadStaffAndKeysAreRefusedWhole(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		owner, cafe := s.As(domain.Owner), addMerchantNamed(s, "Cafe")
		id, _ := inviteByEmail(s, "lee@example.com", domain.Viewer, nil)
		const everything = `{ staff { id role } apiKeys { id } auditLog { totalCount } }`
		before := owner.Must(everything, nil).JSON("")
		const createKey = `mutation($name: String!, $role: Role!, $merchant: ID) { createApiKey(name: $name, role: $role, merchantId: $merchant) { userErrors { code field } } }`
		const revokeKey = `mutation($id: ID!) { revokeApiKey(id: $id) { userErrors { code field } } }`
		for _, c := range []struct {
			mutation string
			vars     apptest.Vars
			code     domain.Code
			field    string
		}{
			{inviteStaffMutation, apptest.Vars{"name": " "}, domain.InvalidInput, "name"},
			{inviteStaffMutation, apptest.Vars{"name": "K\x00m"}, domain.InvalidInput, "name"},
			{inviteStaffMutation, apptest.Vars{"email": "kim"}, domain.InvalidInput, "email"},
			{inviteStaffMutation, apptest.Vars{"email": "kim\u200b@example.com"}, domain.InvalidInput, "email"},
			{inviteStaffMutation, apptest.Vars{"email": "LEE@example.com "}, domain.AlreadyExists, "email"},
			{inviteStaffMutation, apptest.Vars{"role": "MANAGER", "merchant": cafe}, domain.InvalidInput, "merchantId"},
			{inviteStaffMutation, apptest.Vars{"merchant": "999"}, domain.NotFound, "merchantId"},
			{setRoleMutation, apptest.Vars{"id": "999"}, domain.NotFound, "id"},
			{setRoleMutation, apptest.Vars{"merchant": "999"}, domain.NotFound, "merchantId"},
			{setRoleMutation, apptest.Vars{"merchant": "0"}, domain.NotFound, "merchantId"},
			{setRoleMutation, apptest.Vars{"role": "SHOP", "merchant": cafe}, domain.InvalidInput, "merchantId"},
			{createKey, apptest.Vars{"name": strings.Repeat("x", 201)}, domain.InvalidInput, "name"},
			{createKey, apptest.Vars{"merchant": "999"}, domain.NotFound, "merchantId"},
			{revokeKey, apptest.Vars{"id": "999"}, domain.NotFound, "id"},
		} {
			vars := apptest.Vars{"id": id, "name": "Kim", "email": "kim@example.com", "role": "CASHIER"}
			maps.Copy(vars, c.vars)
			assert.Equal(t, apptest.Problem{Code: c.code, Field: c.field}, owner.Do(c.mutation, vars).Problem(), c.vars)
		}
		assert.Equal(t, before, owner.Must(everything, nil).JSON(""))
	})
}

func TestTheLastOwnerStays(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		keys := []*apptest.Client{s.As(domain.Owner), s.Second().As(domain.Owner)}
		kim := hireStaff(s, "kim@example.com", domain.Owner, nil)
		inviteByEmail(s, "never-came@example.com", domain.Owner, nil)
		assert.Equal(t, domain.InvalidState, kim.Do(setRoleMutation, apptest.Vars{"id": kim.id, "role": "MANAGER"}).Code())
		assert.Equal(t, domain.InvalidState, kim.Do(setDisabledMutation, apptest.Vars{"id": kim.id, "disabled": true}).Code())
		kim.Must(setRoleMutation, apptest.Vars{"id": kim.id, "role": "OWNER"})

		lee := hireStaff(s, "lee@example.com", domain.Owner, nil)
		for range 10 {
			require.Equal(t, map[domain.Code]int{"": 1, domain.InvalidState: 1}, codesOfRace(2, func(i int) *apptest.Answer {
				if i == 0 {
					return keys[i].Do(setRoleMutation, apptest.Vars{"id": kim.id, "role": "VIEWER"})
				}
				return keys[i].Do(setDisabledMutation, apptest.Vars{"id": lee.id, "disabled": true})
			}))
			keys[0].Must(setRoleMutation, apptest.Vars{"id": kim.id, "role": "OWNER"})
			keys[0].Must(setDisabledMutation, apptest.Vars{"id": lee.id, "disabled": false})
		}
	})
}

func TestNoSecretIsStoredOrLogged(t *testing.T) {
	t.Parallel()
	s, ctx := apptest.Embedded(t), t.Context()
	kim := hireStaff(s, "kim@example.com", domain.Owner, nil)
	_, token := inviteByEmail(s, "lee@example.com", domain.Viewer, nil)
	cookie := signInCookie(t, signInWith(s.Browser(), kim.email, staffPassword)).Value

	db := s.App.DB
	hash := *db.Account.Query().AllX(ctx)[0].PasswordHash
	assert.True(t, strings.HasPrefix(hash, "$argon2id$"), hash)
	kept := s.Log() + hash + db.Link.Query().OnlyX(ctx).Hash + db.APIKey.Query().OnlyX(ctx).Hash +
		kim.Must(`{ apiKeys { prefix } auditLog { nodes { subjectName changes { old new } } } }`, nil).Body
	for _, session := range db.Session.Query().AllX(ctx) {
		kept += session.Hash + string(session.Data)
	}
	for _, secret := range []string{staffPassword, token, cookie, s.Key(domain.Owner)} {
		assert.NotContains(t, kept, secret)
	}
}
