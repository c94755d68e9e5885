package auth

import (
	"crypto/sha256"
	"encoding/json"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/tokensecrets"
)

func TestARememberedTokenSaysWhatItFirstSaid(t *testing.T) {
	v := tokenService(t, Config{}).tokens
	for _, claims := range []jwt.MapClaims{
		nil,
		{"sub": strings.Repeat("买", 85), campaignClaim: "9223372036854775807"},
		{"exp": float64(testNow.Unix()) + 60.5},
		{"exp": testNow.UnixMilli()},
	} {
		text := shared(t, claims)
		first, err := v.verify(t.Context(), text)
		require.NoError(t, err)
		again, found := v.verified.find(sha256.Sum256([]byte(text)))
		assert.True(t, found)
		assert.Equal(t, first, again)
	}
}

func TestATokenIsForgottenWithItsSecret(t *testing.T) {
	v, text := tokenService(t, Config{}).tokens, shared(t, nil)
	_, err := v.verify(t.Context(), text)
	require.NoError(t, err)
	v.verified.secrets = tokensecrets.Fixed(testSecret + "!")
	_, found := v.verified.find(sha256.Sum256([]byte(text)))
	assert.False(t, found)
}

// FuzzClaims holds the faster JSON library to the values that the JWT library's own would give.
func FuzzClaims(f *testing.F) {
	for _, claims := range []string{
		rawClaims, `null`, `[]`, `{"exp":1e999}`, "{\"sub\":\"k\xffm\",\"\xc3\":1}",
		`{"sub":"kim","s\u0075b":"\ud83d","aud":["a",null],"events":{"x":{}},"nbf":-1.5e3}`,
	} {
		f.Add([]byte(claims))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var got sentClaims
		var want jwt.MapClaims
		err := json.Unmarshal(text, &got)
		if json.Unmarshal(text, &want) != nil {
			require.Error(t, err)
			return
		}
		require.NoError(t, err)
		require.Equal(t, want, got.MapClaims)
	})
}
