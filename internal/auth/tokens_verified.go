package auth

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/coocood/freecache"

	"doorbuster/internal/tokensecrets"
)

// verifiedTokenBytes holds a crowd of over 100,000, at about 130 bytes each.
const verifiedTokenBytes = 16 << 20

// verifiedTokens remembers what good tokens said, by their hash. A visitor sends the same token several times, and
// with this only the first, which usually comes before the sale opens, pays for the signature.
//
// They are kept as bytes, because the garbage collector would walk through a crowd's worth of pointers in every cycle.
type verifiedTokens struct {
	cache   *freecache.Cache
	secrets *tokensecrets.Ring
	// provider is nil if none is configured.
	provider *provider
}

type tokenHash = [sha256.Size]byte

func (v *verifiedTokens) add(hash tokenHash, token buyerToken) {
	var secret uint64
	if token.secret != nil {
		secret = token.secret.Number
	}
	const usualBytes = 128
	value := make([]byte, 0, usualBytes)
	for _, number := range []uint64{uint64(token.campaignID), uint64(token.expires.Unix()), secret, token.keysVersion} {
		value = binary.LittleEndian.AppendUint64(value, number)
	}
	_ = v.cache.Set(hash[:], append(value, token.buyerID...), 0) // It refuses only what is far longer than a buyer's ID.
}

// find gives a token only if the key that verified it would do so again.
func (v *verifiedTokens) find(hash tokenHash) (token buyerToken, found bool) {
	value, err := v.cache.Get(hash[:])
	if err != nil {
		return token, false
	}
	next := func() (number uint64) {
		number, value = binary.LittleEndian.Uint64(value), value[8:]
		return number
	}
	campaignID, expires, secret, keysVersion := next(), next(), next(), next()
	token = buyerToken{
		buyerID: string(value), campaignID: int64(campaignID), expires: time.Unix(int64(expires), 0), keysVersion: keysVersion,
	}
	if secret == 0 {
		return token, keysVersion == v.provider.current.Load().version
	}
	accepted := v.secrets.Accepted()
	i := slices.IndexFunc(accepted, func(s *tokensecrets.Secret) bool { return s.Number == secret })
	if i < 0 {
		return token, false
	}
	token.secret = accepted[i]
	return token, true
}
