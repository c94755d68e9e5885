package web

import (
	"net/http"
	"strings"
)

// Permissions-Policy values. Only the admin site has a use for the camera, at the till.
const (
	cameraAllowed = "camera=(self), microphone=(), geolocation=()"
	cameraDenied  = "camera=(), microphone=(), geolocation=()"
)

// The component library and the query editor write style elements, and the editor's fonts are data URLs.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data: blob:; font-src 'self' data:; base-uri 'none'; form-action 'self'; " +
	"frame-src 'self'; frame-ancestors 'none'; connect-src 'self'"

func setPageHeaders(h http.Header, host, permissions string) {
	policy := contentPolicy
	// Safari before 15.4 does not count a page's own WebSocket as 'self'.
	if isPlainHost(host) {
		policy += " ws://" + host + " wss://" + host
	}
	h.Set("Content-Security-Policy", policy)
	h.Set("Permissions-Policy", permissions)
	// Not no-referrer, under which browsers send "Origin: null" with the page's own POST requests.
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("X-Frame-Options", "DENY")
}

// allowOwnFrames lets this server's other pages, and no others, show the page in a frame.
func allowOwnFrames(h http.Header) {
	policy := h.Get("Content-Security-Policy")
	h.Set("Content-Security-Policy", strings.Replace(policy, "frame-ancestors 'none'", "frame-ancestors 'self'", 1))
	h.Set("X-Frame-Options", "SAMEORIGIN")
}

// isPlainHost reports whether host can stand in a policy as it is. The Host header is the client's text.
func isPlainHost(host string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789.-:"
	return host != "" && strings.Trim(strings.ToLower(host), allowed) == ""
}
