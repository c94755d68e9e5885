package auth

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func plainSettings(t testing.TB) []*sharedTokens {
	return []*sharedTokens{
		tokenService(t, Config{}).tokens,
		tokenService(t, Config{JWTIssuer: "shop"}).tokens,
		tokenService(t, Config{JWTAudience: "sale"}).tokens,
	}
}

// agree fails unless the library accepts, with the same meaning, whatever the shortcut accepts.
func agree(t *testing.T, tokens *sharedTokens, token, claims string) (tookShortcut bool) {
	quick, ok := tokens.parsePlain(token, testNow)
	if !ok {
		return false
	}
	slow, err := tokens.parse(token)
	require.NoError(t, err, "%s in %s", claims, token)
	require.Equal(t, slow, quick, claims)
	return true
}

func randomClaims(r *rand.Rand) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	at := func(offset int64) string { return fmt.Sprint(testNow.Unix() + offset) }
	members := []string{`"sub":"kim"`, `"exp":` + at(600)}
	if r.IntN(2) == 0 {
		members = append(members, pick(`"iss":"shop"`, `"aud":"sale"`))
	}
	for range r.IntN(4) {
		name := pick("sub", "exp", "nbf", "iat", "iss", "aud", "jti", "doorbuster_campaign", "x", "", "EXP", "Sub", `e\u0078p`, "ſub", "doorbustercampaign")
		value := pick(`"lee"`, `""`, `"shop"`, `"sale"`, `"doorbuster"`, `"7"`, `"a\"b"`, `"a,b}"`, `"é"`, `"`+at(600)+`"`, `["sale"]`, `{}`, "null", "true",
			"0", "7", "07", "-1", "1e3", "1.5", "999999999999", "9999999999999", at(-1), at(0), at(1), at(61), at(600))
		members = append(members, `"`+name+`":`+value)
	}
	r.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return "{" + strings.Join(members[r.IntN(8)/7:], ",") + "}"
}

// damage replaces, adds or drops one byte.
func damage(r *rand.Rand, text string) string {
	const alphabet = "{}\",:\\ 0.=Aa-_\n\x00\x7f\xff"
	i, j := r.IntN(len(text)), r.IntN(len(alphabet))
	return text[:i] + alphabet[j:j+r.IntN(2)] + text[i+r.IntN(2):]
}

func TestTheShortcutAgreesWithTheLibrary(t *testing.T) {
	const rounds = 100_000
	r, settings := rand.New(rand.NewPCG(1, 2)), plainSettings(t)
	taken := map[*sharedTokens]int{}
	for range rounds {
		tokens, claims := settings[r.IntN(len(settings))], randomClaims(r)
		if r.IntN(3) == 0 {
			claims = damage(r, claims)
		}
		token := tokens.signer.sign(plainHeaders[r.IntN(len(plainHeaders))], []byte(claims))
		if r.IntN(5) == 0 {
			token = damage(r, token)
		}
		if agree(t, tokens, token, claims) {
			taken[tokens]++
		}
	}
	for _, tokens := range settings {
		assert.Greater(t, taken[tokens], 1000, "too few tokens took the shortcut to show anything")
	}
}

// Each of these is signed as it stands, so only the way it is written can be refused.
func TestTheShortcutAgreesOnOddEncodings(t *testing.T) {
	tokens := tokenService(t, Config{}).tokens
	body := base64url.EncodeToString(fmt.Appendf(nil, `{"sub":"kim1","exp":%d}`, testNow.Unix()+600))
	require.NotZero(t, len(body)%4, "the last character must have spare bits")
	last := len(body) - 1
	for _, odd := range []string{body + "=", body + "==", body + ".", "." + body, body[:8] + "\n" + body[8:], body[:last] + string(body[last]+1)} {
		signature, err := jwt.SigningMethodHS256.Sign(tokenHeader+odd, []byte(testSecret))
		require.NoError(t, err)
		agree(t, tokens, tokenHeader+odd+"."+base64url.EncodeToString(signature), odd)
	}
}

func TestUsualTokensTakeTheShortcut(t *testing.T) {
	s := tokenService(t, Config{})
	issued, _, err := s.IssueBuyerToken("kim@example.com", 60)
	require.NoError(t, err)
	for _, token := range []string{issued, shared(t, nil), shared(t, jwt.MapClaims{"iat": testNow.Unix(), "jti": "a", "iss": "shop"})} {
		assert.True(t, agree(t, s.tokens, token, ""), token)
	}
}

func FuzzPlainTokens(f *testing.F) {
	r, settings := rand.New(rand.NewPCG(3, 4)), plainSettings(f)
	for range 30 {
		f.Add(randomClaims(r))
	}
	f.Fuzz(func(t *testing.T, claims string) {
		for _, tokens := range settings {
			agree(t, tokens, tokens.signer.sign(tokenHeader, []byte(claims)), claims)
		}
	})
}
