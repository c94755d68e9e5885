package apptest

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
	"doorbuster/internal/merchants"
)

// buyerTokenSeconds is long, so that tokens outlast a clock that a test has moved on.
const buyerTokenSeconds = 24 * 60 * 60

// keyring holds one API key for each role.
type keyring struct {
	mu      sync.Mutex
	secrets map[domain.Role]string
}

// Anonymous is a client with no credentials.
func (s *Shop) Anonymous() *Client {
	return &Client{URL: s.URL, Header: http.Header{}, HTTP: &http.Client{Transport: s.transport}, t: s.t}
}

// Browser is an anonymous client that keeps cookies, and so can sign in.
func (s *Shop) Browser() *Client {
	c := s.Anonymous()
	c.HTTP.Jar, _ = cookiejar.New(nil) // It never fails.
	return c
}

// Bearer is a client with an API key or a buyer token.
func (s *Shop) Bearer(token string) *Client {
	return s.Anonymous().With("Authorization", "Bearer "+token)
}

// As is a client with the role's API key, which is named after the role in lower case.
func (s *Shop) As(role domain.Role) *Client {
	s.t.Helper()
	return s.Bearer(s.Key(role))
}

// Key is the secret of the role's API key, which is made on first use.
func (s *Shop) Key(role domain.Role) string {
	s.t.Helper()
	s.keys.mu.Lock()
	defer s.keys.mu.Unlock()
	if secret, made := s.keys.secrets[role]; made {
		return secret
	}
	name := strings.ToLower(string(role))
	var secret string
	if s.App != nil {
		var merchantID *int64
		if role == domain.Merchant {
			own, err := s.App.Merchants.Create(context.Background(), domain.System(), merchants.Details{Name: new("Own merchant")})
			if assert.NoError(s.t, err) {
				merchantID = &own.ID
			}
		}
		var err error
		_, secret, err = s.App.Auth.CreateKey(context.Background(), domain.System(), name, role, merchantID)
		assert.NoError(s.t, err)
	} else {
		answer := s.Bearer(s.keys.secrets[domain.Owner]).Do(
			`mutation($name: String!, $role: Role!) { createApiKey(name: $name, role: $role) { secret } }`, Vars{"name": name, "role": role})
		secret = answer.String("createApiKey.secret")
		assert.NotEmpty(s.t, secret, answer.Body)
	}
	if s.keys.secrets == nil {
		s.keys.secrets = map[domain.Role]string{}
	}
	s.keys.secrets[role] = secret
	return secret
}

// Buyer is a client with a new token for a buyer, good for a day on the shop's clock.
func (s *Shop) Buyer(id string) *Client {
	s.t.Helper()
	if s.App != nil {
		token, _, err := s.App.Auth.IssueBuyerToken(id, buyerTokenSeconds)
		assert.NoError(s.t, err)
		return s.Bearer(token)
	}
	answer := s.As(domain.Owner).Do(`mutation($id: String!) { issueBuyerToken(buyerId: $id) { token } }`, Vars{"id": id})
	token := answer.String("issueBuyerToken.token")
	assert.NotEmpty(s.t, token, answer.Body)
	return s.Bearer(token)
}
