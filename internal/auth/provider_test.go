package auth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
)

var rsaKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, _ := rsa.GenerateKey(rand.Reader, 2048) // It fails only for a size that is too small.
	return key
})

func ecKey(t testing.TB) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	return key
}

// mockProvider is an identity provider on loopback, with a Service that trusts it.
type mockProvider struct {
	t        testing.TB
	service  *Service
	document atomic.Value
	fetches  atomic.Int64
	elapsed  atomic.Int64
}

func startProvider(t testing.TB) *mockProvider {
	p := &mockProvider{t: t}
	p.document.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		p.fetches.Add(1)
		document := p.document.Load().(string)
		if document == "" {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, document)
	}))
	t.Cleanup(server.Close)
	p.service = tokenService(t, Config{JWKSURL: server.URL, JWTIssuer: "login", JWTAudience: "sale",
		Clock: func() time.Time { return testNow.Add(time.Duration(p.elapsed.Load())) }})
	return p
}

func (p *mockProvider) jwk(id string, key crypto.Signer, use jwkset.USE) jwkset.JWKMarshal {
	jwk, err := jwkset.NewJWKFromKey(key.Public(), jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: id, USE: use}})
	require.NoError(p.t, err)
	return jwk.Marshal()
}

func (p *mockProvider) publish(keys ...any) {
	document, err := json.Marshal(map[string]any{"keys": keys})
	require.NoError(p.t, err)
	p.document.Store(string(document))
}

func (p *mockProvider) token(method jwt.SigningMethod, id string, key any, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"iss": "login", "aud": "sale"}
	maps.Copy(claims, changes)
	token := jwt.NewWithClaims(method, goodClaims(claims))
	if id != "" {
		token.Header["kid"] = id
	}
	text, err := token.SignedString(key)
	require.NoError(p.t, err)
	return text
}

func (p *mockProvider) check(token string) error {
	who, err := p.service.IdentifyBearer(p.t.Context(), "Bearer "+token)
	if err == nil {
		assert.Equal(p.t, "kim", who.BuyerID)
	}
	return err
}

func TestProviderTokens(t *testing.T) {
	p := startProvider(t)
	rs, es, sealing := rsaKey(), ecKey(t), ecKey(t)
	_, ed, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	public, err := x509.MarshalPKIXPublicKey(rs.Public())
	require.NoError(t, err)
	p.publish(map[string]any{"kty": "NEW", "kid": "new"}, map[string]any{"kty": "RSA", "kid": 7},
		map[string]any{"kty": "oct", "kid": "oct", "k": new(jwt.Token).EncodeSegment(public)},
		p.jwk("rs", rs, jwkset.UseSig), p.jwk("es", es, ""), p.jwk("ed", ed, ""), p.jwk("sealing", sealing, jwkset.UseEnc))

	require.NoError(t, p.check(p.token(jwt.SigningMethodES256, "es", es, nil)))

	withClaims := func(changes jwt.MapClaims) string { return p.token(jwt.SigningMethodES256, "es", es, changes) }
	for name, c := range map[string]struct {
		token string
		want  error
	}{
		"RS256":                {p.token(jwt.SigningMethodRS256, "rs", rs, nil), nil},
		"PS256":                {p.token(jwt.SigningMethodPS256, "rs", rs, nil), nil},
		"EdDSA":                {p.token(jwt.SigningMethodEdDSA, "ed", ed, nil), nil},
		"no key ID":            {p.token(jwt.SigningMethodES256, "", es, nil), nil},
		"several audiences":    {withClaims(jwt.MapClaims{"aud": []string{"profile", "sale"}}), nil},
		"the shared secret":    {shared(t, nil), nil},
		"expired":              {withClaims(jwt.MapClaims{"exp": testNow.Unix() - 1}), errExpired},
		"no exp":               {withClaims(jwt.MapClaims{"exp": nil}), errMissingClaim},
		"no audience":          {withClaims(jwt.MapClaims{"aud": nil}), errMissingClaim},
		"no issuer":            {withClaims(jwt.MapClaims{"iss": nil}), errMissingClaim},
		"other audience":       {withClaims(jwt.MapClaims{"aud": "billing"}), errAudience},
		"other issuer":         {withClaims(jwt.MapClaims{"iss": "other"}), errIssuer},
		"other key":            {p.token(jwt.SigningMethodES256, "es", ecKey(t), nil), errSignature},
		"unknown key ID":       {p.token(jwt.SigningMethodES256, "other", es, nil), errNewKey},
		"encryption key":       {p.token(jwt.SigningMethodES256, "sealing", sealing, nil), errSignature},
		"unsigned":             {p.token(jwt.SigningMethodNone, "rs", jwt.UnsafeAllowNoneSignatureType, nil), errSignature},
		"public key as secret": {p.token(jwt.SigningMethodHS256, "rs", public, nil), errSignature},
		"published secret":     {p.token(jwt.SigningMethodHS256, "oct", public, nil), errSignature},
	} {
		assert.Equal(t, c.want, p.check(c.token), name)
	}
	assert.EqualValues(t, 1, p.fetches.Load(), "refused tokens must not each cause a fetch")
}

func TestACrowdSharesOneFetchOfANewKey(t *testing.T) {
	p, old, fresh := startProvider(t), ecKey(t), ecKey(t)
	p.publish(p.jwk("old", old, ""))
	require.NoError(t, p.check(p.token(jwt.SigningMethodES256, "old", old, nil)))

	p.publish(p.jwk("old", old, ""), p.jwk("fresh", fresh, ""))
	p.elapsed.Add(int64(keysMinAge))
	token := p.token(jwt.SigningMethodES256, "fresh", fresh, nil)
	var crowd sync.WaitGroup
	for range 100 {
		crowd.Go(func() { assert.NoError(t, p.check(token)) })
	}
	crowd.Wait()
	assert.EqualValues(t, 2, p.fetches.Load())
}

func TestProviderOutagesAndWithdrawnKeys(t *testing.T) {
	p, key := startProvider(t), ecKey(t)
	token := p.token(jwt.SigningMethodES256, "key", key, nil)
	later := func() {
		p.elapsed.Add(int64(keysMaxAge))
		p.service.provider.refresh(t.Context())
	}
	assert.Equal(t, errNoKeys, p.check(token), "a buyer must be told to retry, not to sign in again")
	assert.NoError(t, p.check(shared(t, nil)))

	p.publish(p.jwk("key", key, ""))
	p.elapsed.Add(int64(keysMinAge))
	assert.NoError(t, p.check(token))

	for _, broken := range []string{"", "<html>", `{"issuer":"login"}`} {
		p.document.Store(broken)
		later()
		assert.NoError(t, p.check(token), "the keys from before an outage still work")
	}

	p.publish(p.jwk("next", ecKey(t), ""))
	later()
	assert.Equal(t, errNewKey, p.check(token), "a remembered token ends with its key")
	p.elapsed.Add(int64(keysMinAge))
	assert.Equal(t, errSignature, p.check(token))
}

func TestWhichPublishedKeysMayVerify(t *testing.T) {
	p, rs, es := startProvider(t), rsaKey(), ecKey(t)
	weak, err := rsa.GenerateKey(rand.Reader, 1024)
	require.NoError(t, err)
	_, ed, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	marked := func(id string, key crypto.Signer, algorithm jwkset.ALG, operations ...jwkset.KEYOPS) jwkset.JWKMarshal {
		jwk := p.jwk(id, key, "")
		jwk.ALG, jwk.KEYOPS = algorithm, operations
		return jwk
	}
	p.publish(marked("both", rs, ""), marked("both", es, "ES256"), marked("weak", weak, ""),
		marked("encrypt", rs, "", jwkset.KeyOpsEncrypt), marked("oaep", rs, "RSA-OAEP"), marked("verify", rs, "", jwkset.KeyOpsVerify),
		marked("old name", ed, "EdDSA"), marked("new name", ed, "Ed25519"))

	newName := jwt.GetSigningMethod("Ed25519")
	for _, c := range []struct {
		method jwt.SigningMethod
		id     string
		key    any
		want   error
	}{
		{jwt.SigningMethodRS256, "both", rs, nil},
		{jwt.SigningMethodES256, "both", es, nil},
		{jwt.SigningMethodRS256, "verify", rs, nil},
		{newName, "old name", ed, nil},
		{newName, "new name", ed, nil},
		{jwt.SigningMethodEdDSA, "new name", ed, nil},
		{jwt.SigningMethodRS256, "weak", weak, errSignature},
		{jwt.SigningMethodRS256, "", weak, errSignature},
		{jwt.SigningMethodRS256, "encrypt", rs, errSignature},
		{jwt.SigningMethodRS256, "oaep", rs, errSignature},
	} {
		assert.Equal(t, c.want, p.check(p.token(c.method, c.id, c.key, nil)), "%s with %s", c.method.Alg(), c.id)
	}
}

func TestAKeyPublishedJustAfterAFetchIsWorthARetry(t *testing.T) {
	p, old, fresh := startProvider(t), ecKey(t), ecKey(t)
	p.publish(p.jwk("old", old, ""))
	require.NoError(t, p.check(p.token(jwt.SigningMethodES256, "old", old, nil)))
	p.publish(p.jwk("fresh", fresh, ""))
	token := p.token(jwt.SigningMethodES256, "fresh", fresh, nil)
	assert.Equal(t, domain.Unavailable, domain.CodeOf(p.check(token)))
	p.elapsed.Add(int64(keysMinAge))
	assert.NoError(t, p.check(token))
}

func TestTokensWithoutAnAudienceCanBeAllowed(t *testing.T) {
	p, key := startProvider(t), ecKey(t)
	p.publish(p.jwk("key", key, ""))
	p.service = tokenService(t, Config{JWKSURL: p.service.JWKSURL, JWTIssuer: "login", JWTAllowNoAudience: true})
	for want, claims := range map[error]jwt.MapClaims{
		nil: {"aud": nil}, errAudience: {"aud": "billing"}, errIssuer: {"aud": nil, "iss": "other"},
	} {
		assert.Equal(t, want, p.check(p.token(jwt.SigningMethodES256, "key", key, claims)))
	}
}
