// Package tokensecrets keeps the secrets that sign buyer tokens and personal links. A server signs with one and accepts
// several, so that one can replace another while buyers hold what the old one signed.
//
// The database lists every secret by its fingerprint, and says which are retired. It holds a generated secret's value
// too, but never that of a secret given by a flag.
package tokensecrets

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"sync/atomic"
)

// Secret is one that this server accepts, or did until it was retired.
type Secret struct {
	// TokenKey signs buyer tokens. It is the secret itself, which a shop's backend may also have.
	TokenKey []byte
	// LinkKey signs personal links alone, so that nothing which knows the secret takes one for a token that never expires.
	LinkKey []byte
	// Number tells it from every other Secret in this process, and is never 0.
	Number uint64

	fingerprint string
	retired     atomic.Bool
}

var secretsMade atomic.Uint64

func newSecret(value string) *Secret {
	s := &Secret{TokenKey: []byte(value), Number: secretsMade.Add(1)}
	s.LinkKey = s.KeyFor("personal links")
	s.fingerprint = hex.EncodeToString(s.KeyFor("fingerprint"))
	return s
}

// KeyFor gives a key of 32 bytes that is good for one purpose, and tells nothing about the secret. It is for what
// lasts a short time, since it ends with the secret.
func (s *Secret) KeyFor(purpose string) []byte {
	mac := hmac.New(sha256.New, s.TokenKey)
	mac.Write([]byte("doorbuster " + purpose))
	return mac.Sum(nil)
}

// Retired reports whether what the secret signed must now be refused. It takes no lock, since every purchase asks.
func (s *Secret) Retired() bool { return s.retired.Load() }
