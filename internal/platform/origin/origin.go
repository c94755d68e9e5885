// Package origin knows how clients reach the server: at which address, through which proxies, and from whose pages.
package origin

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// AnyOrigin in the list of origins lets every site's pages call the API.
const AnyOrigin = "*"

// Site answers questions about a request. The zero value trusts no proxy and no other site.
type Site struct {
	publicURL string
	proxies   []netip.Prefix
	origins   []string
}

// New checks the settings. Each may be empty.
func New(publicURL string, proxies, origins []string) (*Site, error) {
	s := &Site{}
	var ok bool
	if publicURL != "" {
		if s.publicURL, ok = parseOrigin(publicURL); !ok || !strings.HasPrefix(s.publicURL, "http") {
			return nil, fmt.Errorf("--public-url %q must be a scheme and a host without a path, such as https://sale.example.com", publicURL)
		}
	}
	for _, text := range proxies {
		prefix, ok := parsePrefix(strings.TrimSpace(text))
		if !ok {
			return nil, fmt.Errorf("--trusted-proxy %q must be an IP address or a range, such as 10.0.0.0/8", text)
		}
		s.proxies = append(s.proxies, prefix)
	}
	for _, text := range origins {
		origin, ok := parseOrigin(text)
		if text == AnyOrigin {
			origin = AnyOrigin
		} else if !ok {
			return nil, fmt.Errorf("--cors-origin %q must be a scheme and a host without a path, such as https://shop.example.com, or *", text)
		}
		s.origins = append(s.origins, origin)
	}
	return s, nil
}

// parseOrigin spells an origin as browsers do.
func parseOrigin(text string) (string, bool) {
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || u.Scheme == "" || u.Hostname() == "" || strings.Contains(u.Host, "*") ||
		u.User != nil || u.Path != "" && u.Path != "/" || u.RawQuery != "" || u.Fragment != "" {
		return "", false
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPort), true
}

func parsePrefix(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		address = address.Unmap()
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	return prefix, err == nil
}

// parseAddress reads an IP address with or without a port. The result is not valid if it is neither.
func parseAddress(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}

func (s *Site) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(s.proxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

// ClientAddress is the IP address of the nearest sender that is not a trusted proxy. Whatever X-Forwarded-For lists
// before that one is the sender's own claim.
func (s *Site) ClientAddress(r *http.Request) string {
	client := parseAddress(r.RemoteAddr)
	if !client.IsValid() {
		return r.RemoteAddr
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier := parseAddress(strings.TrimSpace(hop))
		if !s.trusts(client) || !earlier.IsValid() {
			break
		}
		client = earlier
	}
	return client.String()
}

// Secure reports whether the client used TLS, to this server or to a proxy in front of it.
func (s *Site) Secure(r *http.Request) bool {
	if r.TLS != nil || strings.HasPrefix(s.publicURL, "https:") {
		return true
	}
	scheme, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	return strings.EqualFold(strings.TrimSpace(scheme), "https") && s.trusts(parseAddress(r.RemoteAddr))
}

// BaseURL is the scheme and host at which the request's sender reaches the server.
func (s *Site) BaseURL(r *http.Request) string {
	switch {
	case s.publicURL != "":
		return s.publicURL
	case s.Secure(r):
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// Foreign reports whether a browser sent the request for a page that this server did not serve. Unlike
// http.CrossOriginProtection it judges GET too, which is how a WebSocket begins.
func (s *Site) Foreign(r *http.Request) bool {
	if relation := r.Header["Sec-Fetch-Site"]; len(relation) > 0 {
		return relation[0] != "same-origin" && relation[0] != "none"
	}
	origin := r.Header["Origin"]
	if len(origin) == 0 || s.publicURL != "" && origin[0] == s.publicURL {
		return false
	}
	_, host, _ := strings.Cut(origin[0], "://")
	return host == "" || !strings.EqualFold(host, r.Host)
}

// Allows reports whether another site's pages may call the API. They never may with cookies.
func (s *Site) Allows(origin string) bool {
	return slices.Contains(s.origins, origin) || slices.Contains(s.origins, AnyOrigin)
}
