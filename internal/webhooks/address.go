package webhooks

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"doorbuster/internal/domain"
)

var errPrivateAddress = errors.New("the address is not public: to allow it, start Doorbuster with --webhook-allow-private")

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// nat64 addresses stand for the IPv4 address in their last four bytes.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")

	notPublic = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // this host
		netip.MustParsePrefix("10.0.0.0/8"),       // private
		netip.MustParsePrefix("100.64.0.0/10"),    // carrier NAT, and some clouds' own networks
		netip.MustParsePrefix("127.0.0.0/8"),      // loopback
		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host services
		netip.MustParsePrefix("169.254.0.0/16"),   // link-local, with cloud metadata
		netip.MustParsePrefix("172.16.0.0/12"),    // private
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),     // documentation
		netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
		netip.MustParsePrefix("192.168.0.0/16"),   // private
		netip.MustParsePrefix("198.18.0.0/15"),    // benchmarking
		netip.MustParsePrefix("198.51.100.0/24"),  // documentation
		netip.MustParsePrefix("203.0.113.0/24"),   // documentation
		netip.MustParsePrefix("224.0.0.0/3"),      // multicast, reserved and broadcast
		netip.MustParsePrefix("2001::/23"),        // protocol assignments, with Teredo
		netip.MustParsePrefix("2001:db8::/32"),    // documentation
		netip.MustParsePrefix("2002::/16"),        // 6to4, which can wrap any IPv4 address
		netip.MustParsePrefix("3fff::/20"),        // documentation
	}
)

// isPublic reports whether an address is on the open internet.
func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return (address.Is4() || globalIPv6.Contains(address)) &&
		!slices.ContainsFunc(notPublic, func(block netip.Prefix) bool { return block.Contains(address) })
}

// refusePrivate is a dialer's Control. It sees the address that is about to be used, so a name that resolves
// differently from one moment to the next cannot get past it.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	if target, err := netip.ParseAddrPort(address); err != nil || !isPublic(target.Addr()) {
		return errPrivateAddress
	}
	return nil
}

func checkURL(address string) *domain.Error {
	if problem := domain.CheckText("url", address, 1, domain.MaxURLChars); problem != nil {
		return problem
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || strings.ContainsFunc(address, unicode.IsSpace) {
		return domain.Invalid("url", "webhooks.badURL")
	}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); parsed.Port() != "" && (err != nil || port == 0) {
		return domain.Invalid("url", "webhooks.badPort")
	}
	return nil
}

// originOf is as much of a receiver's address as may be logged: credentials hide in paths and queries too.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// DisplayURL is an address with its password as xxxxx. A user name without a password is usually a token, so it is
// hidden in the same way.
func DisplayURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address
	}
	if password, _ := parsed.User.Password(); password == "" {
		parsed.User = url.User("xxxxx")
	}
	return parsed.Redacted()
}

// restorePassword undoes DisplayURL in an edited address, so that an edit need not repeat the password. The password
// is not carried to another scheme or host, which could read it.
func restorePassword(edited, stored string) (string, *domain.Error) {
	// All three parse: checkURL has passed the first two.
	next, _ := url.Parse(edited)
	old, _ := url.Parse(stored)
	shown, _ := url.Parse(DisplayURL(stored))
	switch {
	case edited == DisplayURL(stored):
		return stored, nil
	case old.User == nil || next.User.String() != shown.User.String():
		return edited, nil
	case originOf(edited) != originOf(stored):
		return "", domain.Invalid("url", "webhooks.retypePassword")
	}
	next.User = old.User
	return next.String(), nil
}
