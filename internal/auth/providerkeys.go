package auth

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
)

// minRSABits is the least that RFC 7518 allows.
const minRSABits = 2048

// providerAlgorithms has no HMAC, which would take a public key for a secret.
var providerAlgorithms = []string{
	"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA", "Ed25519",
}

// ed25519Method is EdDSA under its newer name, which golang-jwt does not know.
type ed25519Method struct{ *jwt.SigningMethodEd25519 }

func (ed25519Method) Alg() string { return "Ed25519" }

func init() {
	jwt.RegisterSigningMethod("Ed25519", func() jwt.SigningMethod { return ed25519Method{jwt.SigningMethodEdDSA} })
}

func sameAlgorithm(a, b string) bool {
	isEdwards := func(name string) bool { return name == "EdDSA" || name == "Ed25519" }
	return a == b || isEdwards(a) && isEdwards(b)
}

// keySet is the state after a fetch. If that failed, the keys are those from before.
type keySet struct {
	// document is what the provider sent, and version rises whenever that changes.
	document []byte
	version  uint64
	keys     []jwkset.JWK
	// ids has every key's ID, also for the keys that may not be used.
	ids     map[string]bool
	fetched time.Time
	failed  bool
}

// add reads a published key. Its error says why the key cannot be used; one for encryption is left out quietly.
func (s *keySet) add(raw json.RawMessage) error {
	key, err := jwkset.NewJWKFromRawJSON(raw, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{SkipAll: true})
	if err != nil {
		return err
	}
	about := key.Marshal()
	s.ids[about.KID] = true
	if about.USE != "" && about.USE != jwkset.UseSig || len(about.KEYOPS) > 0 && !slices.Contains(about.KEYOPS, jwkset.KeyOpsVerify) {
		return nil
	}
	switch public := key.Key().(type) {
	case *rsa.PublicKey:
		if bits := public.N.BitLen(); bits < minRSABits {
			return fmt.Errorf("the RSA key %q has %d bits and needs at least %d", about.KID, bits, minRSABits)
		}
	case *ecdsa.PublicKey, ed25519.PublicKey:
	default:
		return fmt.Errorf("the key %q is not an RSA, elliptic curve or Ed25519 key", about.KID)
	}
	s.keys = append(s.keys, key)
	return nil
}

// candidates is a jwt.Keyfunc. It gives every key that may have signed the token, since keys of different types may
// share an ID. The library passes over those of the wrong type.
func (s *keySet) candidates(token *jwt.Token) (any, error) {
	id, named := token.Header["kid"].(string)
	var found jwt.VerificationKeySet
	for _, key := range s.keys {
		about := key.Marshal()
		if (!named || about.KID == id) && (about.ALG == "" || sameAlgorithm(string(about.ALG), token.Method.Alg())) {
			found.Keys = append(found.Keys, key.Key())
		}
	}
	return found, nil
}
