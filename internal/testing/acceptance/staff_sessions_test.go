package acceptance_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const changePasswordMutation = `mutation($old: String!, $new: String!) {
	changePassword(currentPassword: $old, newPassword: $new) { userErrors { code field } } }`

func signInCookie(t *testing.T, answer *apptest.Answer) *http.Cookie {
	t.Helper()
	cookie, err := http.ParseSetCookie(answer.OK().Header.Get("Set-Cookie"))
	require.NoError(t, err)
	return cookie
}

func TestSigningInAndOut(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		kim, browser := hireStaff(s, "kim@example.com", domain.Manager, nil), s.Browser()
		wrong, unknown := signInWith(browser, kim.email, "not the password"), signInWith(browser, "nobody@example.com", staffPassword)
		assert.Equal(t, domain.InvalidInput, wrong.Code())
		assert.Equal(t, wrong.Body, unknown.Body, "the answer must not tell which accounts exist")
		assert.Empty(t, wrong.Header.Values("Set-Cookie"))
		assert.Equal(t, "email", signInWith(browser, "k\x00m", staffPassword).Problem().Field)

		cookie := signInCookie(t, signInWith(browser, " KIM@example.com ", staffPassword))
		assert.Equal(t, domain.Manager, signedInRole(browser.On(s.Second())))
		assert.Equal(t, domain.Viewer, signedInRole(browser.With("Authorization", "Bearer "+s.Key(domain.Viewer))), "the header comes first")
		copied := s.Anonymous().With("Cookie", cookie.Name+"="+cookie.Value)
		assert.Equal(t, domain.Manager, signedInRole(copied))

		assert.Negative(t, signInCookie(t, browser.Do(`mutation { signOut { me { name } } }`, nil)).MaxAge)
		assert.Empty(t, signedInRole(copied), "signing out must end the sign-in, not only drop the cookie")
		assert.Equal(t, domain.Manager, signedInRole(kim.Client))

		s.Clock.Advance(7 * 24 * time.Hour)
		assert.Equal(t, domain.Unauthenticated, kim.Do(`{ merchants { id } }`, nil).Code())
		signInWith(kim.Client, kim.email, staffPassword).OK()
	})
}

func TestTheCookieIsSecureBehindTLS(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	kim := hireStaff(s, "kim@example.com", domain.Viewer, nil)
	proxied := s.Second(func(cfg *app.Config) { cfg.TrustedProxies = []string{"127.0.0.1"} })
	public := s.Second(func(cfg *app.Config) { cfg.PublicURL = "https://sale.example.com" })
	for client, secure := range map[*apptest.Client]bool{
		s.Anonymous():      false,
		public.Anonymous(): true,
		proxied.Anonymous().With("X-Forwarded-Proto", "https"): true,
	} {
		cookie := signInCookie(t, signInWith(client, kim.email, staffPassword))
		assert.Equal(t, secure, cookie.Secure)
		assert.True(t, cookie.HttpOnly)
		assert.Equal(t, http.SameSiteStrictMode, cookie.SameSite)
		assert.Empty(t, cookie.Domain)
	}
}

func TestAnotherSitesPageCannotUseASignIn(t *testing.T) {
	t.Parallel()
	const shopOrigin = "https://shop.example.com"
	s := apptest.Embedded(t, func(cfg *app.Config) { cfg.CORSOrigins = []string{shopOrigin} })
	kim := hireStaff(s, "kim@example.com", domain.Owner, nil)
	vars := apptest.Vars{"id": s.Sale(nil, nil).CampaignID}
	const create = `mutation { createMerchant(name: "Cafe") { merchant { id } } }`
	refusals := []domain.Code{domain.Unauthenticated, domain.Forbidden}

	for _, header := range [][2]string{{"Origin", shopOrigin}, {"Origin", "null"}, {"Sec-Fetch-Site", "same-site"}, {"Sec-Fetch-Site", "cross-site"}} {
		page := kim.With(header[0], header[1])
		assert.Contains(t, refusals, page.Do(create, nil).Code(), header)
		assert.Contains(t, refusals, page.Upload(`mutation($file: Upload!, $id: ID!) { importInvitedBuyers(campaignId: $id, file: $file) { added } }`,
			vars, "list.csv", []byte("lee\n")).Code(), header)
		forced := signInWith(s.Browser().With(header[0], header[1]), kim.email, staffPassword)
		assert.Equal(t, domain.Forbidden, forced.Code(), header)
		assert.Empty(t, forced.Header.Values("Set-Cookie"))
	}
	assert.Contains(t, refusals, kim.With("Origin", shopOrigin).Subscribe(statsSubscriptionForStaff, vars).Next().Code())
	_, response, err := websocket.Dial(t.Context(), s.URL+"/graphql", &websocket.DialOptions{
		HTTPClient: kim.HTTP, HTTPHeader: http.Header{"Origin": {"https://other.example.com"}}, Subprotocols: []string{"graphql-transport-ws"},
	})
	require.Error(t, err)
	assert.Equal(t, http.StatusForbidden, response.StatusCode)

	own := kim.With("Origin", s.URL)
	own.Must(create, nil)
	own.Subscribe(statsSubscriptionForStaff, vars).Next().OK()
}

func TestSigningInOverAStreamSaysWhyItCannotWork(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	vars := apptest.Vars{"email": hireStaff(s, "kim@example.com", domain.Viewer, nil).email, "password": staffPassword}
	assert.Contains(t, s.Browser().Subscribe(signInMutation, vars).Next().Problem().Message, "plain POST")
	assert.Contains(t, s.Browser().SubscribeSSE(signInMutation, vars).Next().Problem().Message, "plain POST")
}

func TestChangingAPasswordEndsTheOtherSignIns(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		kim, phone := hireStaff(s, "kim@example.com", domain.Cashier, nil), s.Browser()
		signInWith(phone, kim.email, staffPassword).OK()
		const composed, decomposed = "un caf\u00e9 au lait", "un cafe\u0301 au lait"
		assert.Equal(t, "currentPassword", kim.Do(changePasswordMutation, apptest.Vars{"old": "a guess", "new": composed}).Problem().Field)
		assert.Equal(t, "newPassword", kim.Do(changePasswordMutation, apptest.Vars{"old": staffPassword, "new": "short"}).Problem().Field)
		assert.Equal(t, domain.Cashier, signedInRole(phone))

		kim.Must(changePasswordMutation, apptest.Vars{"old": staffPassword, "new": composed})
		assert.Equal(t, domain.Cashier, signedInRole(kim.Client))
		assert.Empty(t, signedInRole(phone))
		assert.Equal(t, domain.InvalidInput, signInWith(phone, kim.email, staffPassword).Code())
		signInWith(phone, kim.email, decomposed).OK()
	})
}

func TestWrongPasswordsAreLimitedAcrossServers(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		servers := []*apptest.Shop{s, s.Second()}
		kim := hireStaff(s, "kim@example.com", domain.Manager, nil)
		signInWith(s.Browser(), kim.email, staffPassword).OK() // A success does not count.
		assert.Equal(t, map[domain.Code]int{domain.InvalidInput: 10, domain.RateLimited: 20}, codesOfRace(30, func(i int) *apptest.Answer {
			return signInWith(servers[i%2].Browser(), []string{"kim@example.com", "KIM@example.com", " kim@example.com"}[i%3], "a guess")
		}))
		assert.Equal(t, domain.RateLimited, signInWith(s.Browser(), kim.email, staffPassword).Code())
		assert.Equal(t, domain.RateLimited, kim.Do(changePasswordMutation, apptest.Vars{"old": staffPassword, "new": "another password"}).Code())
		signInWith(s.Browser().With("X-Forwarded-For", "192.0.2.7"), kim.email, staffPassword).OK()
	}, func(cfg *app.Config) { cfg.TrustedProxies = []string{"127.0.0.1"} })
}

const statsSubscriptionForStaff = `subscription($id: ID!) { campaignStatsChanged(id: $id) { __typename } }`

func TestRevocationReachesEveryServerAndSubscription(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		other, owner := s.Second(), s.As(domain.Owner)
		vars := apptest.Vars{"id": s.Sale(nil, nil).CampaignID}
		disabled, demoted := hireStaff(s, "kim@example.com", domain.Manager, nil), hireStaff(s, "lee@example.com", domain.Manager, nil)
		made := owner.Must(`mutation { createApiKey(name: "Board", role: VIEWER) { secret apiKey { id } } }`, nil)
		key := s.Bearer(made.String("createApiKey.secret"))
		const query = `{ merchants { id } }`

		wanted := map[*apptest.Client]domain.Code{key: domain.Unauthenticated, disabled.Client: domain.Unauthenticated, demoted.Client: domain.Forbidden}
		var streams []*apptest.Stream
		for client := range wanted {
			client.Must(query, nil)
			client.On(other).Must(query, nil)
			streams = append(streams, client.On(other).Subscribe(statsSubscriptionForStaff, vars), client.On(other).SubscribeSSE(statsSubscriptionForStaff, vars))
		}
		for _, stream := range streams {
			stream.Next().OK()
		}

		owner.Must(`mutation($id: ID!) { revokeApiKey(id: $id) { apiKey { revokedAt } } }`, apptest.Vars{"id": made.String("createApiKey.apiKey.id")})
		owner.Must(setDisabledMutation, apptest.Vars{"id": disabled.id, "disabled": true})
		owner.Must(setRoleMutation, apptest.Vars{"id": demoted.id, "role": "CASHIER"})
		revoked := time.Now()
		for client, code := range wanted {
			assert.Equal(t, code, client.Do(query, nil).Code(), "the server that made the change knows at once")
		}
		for _, stream := range streams {
			for giveUp := time.Now().Add(apptest.Patience); stream.Next() != nil; {
				require.True(t, time.Now().Before(giveUp), "the subscription goes on")
			}
		}
		t.Logf("the subscriptions ended within %v", time.Since(revoked))
		// Waiting longer cannot make this fail, so the promised time can be tested on a busy machine.
		time.Sleep(time.Until(revoked.Add(2 * time.Second)))
		for client, code := range wanted {
			assert.Equal(t, code, client.On(other).Do(query, nil).Code())
		}

		assert.Equal(t, domain.InvalidState, signInWith(s.Browser(), disabled.email, staffPassword).Code())
		owner.Must(setDisabledMutation, apptest.Vars{"id": disabled.id, "disabled": false})
		assert.Empty(t, signedInRole(disabled.Client), "enabling an account must not bring its old sign-ins back")
		signInWith(disabled.Client, disabled.email, staffPassword).OK()
	})
}
