package auth

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/tokensecrets"
)

const testSecret = "0123456789abcdef0123456789abcdef"

var testNow = time.Date(2027, 1, 31, 12, 0, 0, 0, time.UTC)

// tokenService has no database, which checking a JWT must never need.
func tokenService(t testing.TB, cfg Config) *Service {
	if cfg.Clock == nil {
		cfg.Clock = func() time.Time { return testNow }
	}
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	provider, err := newProvider(cfg)
	require.NoError(t, err)
	cfg.Secrets = tokensecrets.Fixed(testSecret)
	return &Service{Config: cfg, tokens: newVerifier(cfg, provider), provider: provider}
}

// goodClaims are kim's for an hour, with changes. A nil value removes a claim.
func goodClaims(changes jwt.MapClaims) jwt.MapClaims {
	all := jwt.MapClaims{"sub": "kim", "exp": testNow.Unix() + 3600}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	return all
}

func signed(t testing.TB, method jwt.SigningMethod, key any, claims jwt.MapClaims) string {
	token, err := jwt.NewWithClaims(method, claims).SignedString(key)
	require.NoError(t, err)
	return token
}

func shared(t testing.TB, changes jwt.MapClaims) string {
	return signed(t, jwt.SigningMethodHS256, []byte(testSecret), goodClaims(changes))
}

const rawClaims = `{"sub":"kim","exp":4000000000}`

// rawToken signs JSON exactly as it is written.
func rawToken(t testing.TB, header, claims string) string {
	encode := new(jwt.Token).EncodeSegment
	text := encode([]byte(header)) + "." + encode([]byte(claims))
	signature, err := jwt.SigningMethodHS256.Sign(text, []byte(testSecret))
	require.NoError(t, err)
	return text + "." + encode(signature)
}

func TestClaimsAreMatchedByTheirExactName(t *testing.T) {
	s := tokenService(t, Config{})
	for _, token := range []string{
		rawToken(t, `{"alg":"HS256"}`, `{"sub":"kim","Sub":"bob","ſub":"bob","exp":4000000000,"EXP":1,"Doorbuster_Campaign":"7"}`),
		rawToken(t, `{"alg":"HS256"}`, `{"sub":"kim","exp":"4000000000","nbf":null,"aud":null}`),
		rawToken(t, `{"alg":"HS256","typ":"at+JWT"}`, rawClaims),
	} {
		who, err := s.IdentifyBearer(t.Context(), "Bearer "+token)
		require.NoError(t, err)
		assert.Equal(t, domain.Caller{Kind: domain.BuyerCaller, BuyerID: "kim"}, who.Caller)
	}
}

func TestRiskyTokensWorkAndAreLoggedOnce(t *testing.T) {
	for warning, claims := range map[string]jwt.MapClaims{
		"milliseconds": {"exp": testNow.UnixMilli()}, "--jwt-refuse-anonymous": {"is_anonymous": true},
	} {
		var log strings.Builder
		s := tokenService(t, Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
		for _, claims["sub"] = range []string{"kim", "lee"} {
			_, err := s.IdentifyBearer(t.Context(), "Bearer "+shared(t, claims))
			assert.NoError(t, err)
		}
		assert.Equal(t, 1, strings.Count(log.String(), warning))
	}
}

func TestAnonymousTokensCanBeRefused(t *testing.T) {
	s := tokenService(t, Config{JWTRefuseAnonymous: true})
	for anonymous, want := range map[any]error{true: errAnonymous, false: nil, nil: nil} {
		_, err := s.IdentifyBearer(t.Context(), "Bearer "+shared(t, jwt.MapClaims{"is_anonymous": anonymous}))
		assert.Equal(t, want, err)
	}
}

func TestGoodTokensNameTheirBuyer(t *testing.T) {
	s := tokenService(t, Config{})
	for _, c := range []struct {
		claims jwt.MapClaims
		want   string
	}{
		{nil, "kim"},
		{jwt.MapClaims{"sub": "\u3000Kim@Example.com\u00a0"}, "kim@example.com"},
		{jwt.MapClaims{"sub": " Kim@Example.com "}, "kim@example.com"},
		{jwt.MapClaims{"sub": "auth0|AbC"}, "auth0|AbC"},
		{jwt.MapClaims{"sub": `<img src="x">买家`}, `<img src="x">买家`},
		{jwt.MapClaims{"sub": strings.Repeat("x", 255)}, strings.Repeat("x", 255)},
		{jwt.MapClaims{"exp": testNow.Unix() + 1}, "kim"},
		{jwt.MapClaims{"exp": float64(testNow.Unix()) + 60.5}, "kim"},
		{jwt.MapClaims{"nbf": testNow.Unix() + 30, "iat": testNow.Unix() + 30}, "kim"},
		{jwt.MapClaims{"aud": []string{"other", "doorbuster"}}, "kim"},
		{jwt.MapClaims{"role": "OWNER", "profile": map[string]any{"sub": "lee"}}, "kim"},
	} {
		who, err := s.IdentifyBearer(t.Context(), "bearer  "+shared(t, c.claims))
		require.NoError(t, err, c.claims)
		assert.Equal(t, domain.Caller{Kind: domain.BuyerCaller, BuyerID: c.want}, who.Caller)
	}
}

func TestBadTokensAreRefusedWithTheirCause(t *testing.T) {
	s := tokenService(t, Config{})
	good, other := strings.Split(shared(t, nil), "."), strings.Split(shared(t, jwt.MapClaims{"sub": "lee"}), ".")
	link, err := s.PersonalToken(7, "kim", 0)
	require.NoError(t, err)
	logout := map[string]any{"http://schemas.openid.net/event/backchannel-logout": struct{}{}}
	_, linkBody, _ := strings.Cut(link, ".")
	for name, c := range map[string]struct {
		token string
		want  error
	}{
		"expired":             {shared(t, jwt.MapClaims{"exp": testNow.Unix() - 3600}), errExpired},
		"expiring now":        {shared(t, jwt.MapClaims{"exp": testNow.Unix()}), errExpired},
		"not yet valid":       {shared(t, jwt.MapClaims{"nbf": testNow.Unix() + 120}), errEarly},
		"no exp":              {shared(t, jwt.MapClaims{"exp": nil}), errMissingClaim},
		"no sub":              {shared(t, jwt.MapClaims{"sub": nil}), errSubject},
		"blank sub":           {shared(t, jwt.MapClaims{"sub": " "}), errSubject},
		"long sub":            {shared(t, jwt.MapClaims{"sub": strings.Repeat("x", 256)}), errSubject},
		"NUL in sub":          {shared(t, jwt.MapClaims{"sub": "k\x00m"}), errSubject},
		"numeric sub":         {shared(t, jwt.MapClaims{"sub": 7}), errMalformed},
		"bad campaign":        {shared(t, jwt.MapClaims{"doorbuster_campaign": "0"}), errMalformed},
		"other audience":      {shared(t, jwt.MapClaims{"aud": "billing"}), errAudience},
		"unsigned":            {signed(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, goodClaims(nil)), errSignature},
		"signature cut off":   {good[0] + "." + good[1] + ".", errSignature},
		"other claims":        {good[0] + "." + other[1] + "." + good[2], errSignature},
		"other secret":        {signed(t, jwt.SigningMethodHS256, []byte(testSecret+"!"), goodClaims(nil)), errSignature},
		"other algorithm":     {signed(t, jwt.SigningMethodHS512, []byte(testSecret), goodClaims(nil)), errSignature},
		"without a provider":  {signed(t, jwt.SigningMethodRS256, rsaKey(), goodClaims(nil)), errSignature},
		"link as token":       {good[0] + "." + linkBody, errSignature},
		"link by shared key":  {rawToken(t, `{"alg":"HS256","kid":"invite"}`, `{"sub":"kim","doorbuster_campaign":"7"}`), errSignature},
		"EXP beside exp":      {shared(t, jwt.MapClaims{"exp": 1, "EXP": testNow.Unix() + 60}), errExpired},
		"EXP alone":           {shared(t, jwt.MapClaims{"exp": nil, "EXP": testNow.Unix() + 60}), errMissingClaim},
		"exp in words":        {shared(t, jwt.MapClaims{"exp": "soon"}), errMalformed},
		"numeric audience":    {shared(t, jwt.MapClaims{"aud": 7}), errMalformed},
		"numeric campaign":    {shared(t, jwt.MapClaims{"doorbuster_campaign": 7}), errMalformed},
		"unknown crit":        {rawToken(t, `{"alg":"HS256","crit":["x"],"x":1}`, rawClaims), errCritical},
		"logout type":         {rawToken(t, `{"alg":"HS256","typ":"logout+jwt"}`, rawClaims), errPurpose},
		"event type":          {rawToken(t, `{"alg":"HS256","typ":"application/SecEvent+JWT"}`, rawClaims), errPurpose},
		"logout event":        {shared(t, jwt.MapClaims{"events": logout}), errPurpose},
		"not a JWT":           {"hello", errMalformed},
		"two parts":           {good[0] + "." + good[1], errMalformed},
		"longer than allowed": {shared(t, jwt.MapClaims{"pad": strings.Repeat("x", maxCredentialBytes)}), errTooLong},
		"empty":               {"", errNotBearer},
	} {
		who, err := s.IdentifyBearer(t.Context(), "Bearer "+c.token)
		assert.Equal(t, c.want, err, name)
		assert.Zero(t, who.Caller, name)
	}
	_, err = s.IdentifyBearer(t.Context(), "Basic "+shared(t, nil))
	assert.Equal(t, errNotBearer, err)
}

func TestIssuerAndAudienceAreRequiredOnceSet(t *testing.T) {
	s := tokenService(t, Config{JWTIssuer: "shop", JWTAudience: "sale"})
	for want, claims := range map[error]jwt.MapClaims{
		nil:             {"iss": "shop", "aud": "sale"},
		errIssuer:       {"iss": "other", "aud": "sale"},
		errAudience:     {"iss": "shop", "aud": "doorbuster"},
		errMissingClaim: {"iss": "shop"},
	} {
		_, err := s.IdentifyBearer(t.Context(), "Bearer "+shared(t, claims))
		assert.Equal(t, want, err, claims)
	}
}

func TestIssuedTokensAreStandardAndExpire(t *testing.T) {
	now := testNow.Add(300 * time.Millisecond)
	s := tokenService(t, Config{JWTIssuer: "shop", JWTAudience: "sale", Clock: func() time.Time { return now }})
	token, expires, err := s.IssueBuyerToken(" Kim@Example.com", 60)
	require.NoError(t, err)
	assert.Equal(t, testNow.Add(61*time.Second), expires)

	read := jwt.MapClaims{}
	_, err = jwt.ParseWithClaims(token, read, func(*jwt.Token) (any, error) { return []byte(testSecret), nil }, jwt.WithTimeFunc(s.Clock))
	require.NoError(t, err)
	assert.Equal(t, jwt.MapClaims{"sub": "kim@example.com", "iss": "shop", "aud": "sale", "exp": float64(expires.Unix())}, read)

	who, err := s.IdentifyBearer(t.Context(), "Bearer "+token)
	require.NoError(t, err)
	assert.NoError(t, s.Recheck(t.Context(), who))
	now = expires
	assert.Equal(t, errExpired, s.Recheck(t.Context(), who))
	_, err = s.IdentifyBearer(t.Context(), "Bearer "+token)
	assert.Equal(t, errExpired, err, "a remembered token expires too")
}

func TestUnsafeSettingsAreRefused(t *testing.T) {
	for want, cfg := range map[string]Config{
		"--jwt-audience": {JWKSURL: "https://login.invalid/keys", JWTIssuer: "shop"},
		"--jwt-issuer":   {JWKSURL: "https://login.invalid/keys", JWTAudience: "sale"},
		"http or https":  {JWKSURL: "login.invalid/keys", JWTIssuer: "shop", JWTAudience: "sale"},
	} {
		_, err := New(t.Context(), cfg)
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkIdentifyBuyer(b *testing.B) {
	p, key := startProvider(b), ecKey(b)
	p.publish(p.jwk("es", key, ""))
	for algorithm, token := range map[string]string{"HS256": shared(b, nil), "ES256": p.token(jwt.SigningMethodES256, "es", key, nil)} {
		for _, remembered := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/remembered=%t", algorithm, remembered), func(b *testing.B) {
				b.ReportAllocs()
				hash := sha256.Sum256([]byte(token))
				for b.Loop() {
					if !remembered {
						p.service.tokens.verified.cache.Del(hash[:])
					}
					if _, err := p.service.identifyBuyer(b.Context(), token); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
