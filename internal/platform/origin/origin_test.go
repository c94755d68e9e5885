package origin

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func from(peer string, header ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "http://sale.example.com/graphql", nil)
	r.RemoteAddr = peer
	for i := 0; i < len(header); i += 2 {
		r.Header.Add(header[i], header[i+1])
	}
	return r
}

func TestForwardedHeadersAreBelievedOnlyFromNamedProxies(t *testing.T) {
	s, err := New("", []string{"10.0.0.0/8", " ::1"}, nil)
	require.NoError(t, err)
	for _, try := range []struct{ peer, forwarded, client string }{
		{"192.0.2.1:5", "198.51.100.7", "192.0.2.1"},
		{"10.0.0.1:5", "198.51.100.7", "198.51.100.7"},
		{"10.0.0.1:5", "203.0.113.9, 198.51.100.7, 10.0.0.2", "198.51.100.7"},
		{"[::ffff:10.0.0.1]:5", "198.51.100.7:443", "198.51.100.7"},
		{"[::1]:5", "[2001:db8::7]:443", "2001:db8::7"},
		{"10.0.0.1:5", "198.51.100.7, unknown", "10.0.0.1"},
		{"10.0.0.1:5", "", "10.0.0.1"},
	} {
		assert.Equal(t, try.client, s.ClientAddress(from(try.peer, "X-Forwarded-For", try.forwarded)), try)
	}
	assert.Equal(t, "198.51.100.7", s.ClientAddress(from("10.0.0.1:5", "X-Forwarded-For", "203.0.113.9", "X-Forwarded-For", "198.51.100.7")))
	assert.Equal(t, "10.0.0.1", new(Site).ClientAddress(from("10.0.0.1:5", "X-Forwarded-For", "198.51.100.7")))

	assert.Equal(t, "https://sale.example.com", s.BaseURL(from("10.0.0.1:5", "X-Forwarded-Proto", "https")))
	assert.Equal(t, "http://sale.example.com", s.BaseURL(from("192.0.2.1:5", "X-Forwarded-Proto", "https")))
}

func TestOriginsAreComparedAsBrowsersSpellThem(t *testing.T) {
	s, err := New("https://Public.example.com/", nil, []string{"HTTPS://Shop.example.com:443/"})
	require.NoError(t, err)
	assert.True(t, s.Allows("https://shop.example.com"))
	for _, other := range []string{"http://shop.example.com", "https://shop.example.com.test", "null", ""} {
		assert.False(t, s.Allows(other), other)
	}
	for origin, foreign := range map[string]bool{
		"http://sale.example.com": false, "https://public.example.com": false,
		"http://sale.example.com:81": true, "https://shop.example.com": true, "null": true,
	} {
		assert.Equal(t, foreign, s.Foreign(from("192.0.2.1:5", "Origin", origin)), origin)
	}
	assert.False(t, s.Foreign(from("192.0.2.1:5")))
	assert.True(t, s.Secure(from("192.0.2.1:5")))
}
