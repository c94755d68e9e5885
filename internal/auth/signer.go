package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"hash"
	"strings"
	"sync"
)

// base64url is strict, as the JWT library is told to be.
var base64url = base64.RawURLEncoding.Strict()

// signer makes and checks HS256 signatures. Keying an HMAC costs more than using it, so keyed ones are pooled.
type signer struct{ pool sync.Pool }

type scratch struct {
	mac  hash.Hash
	text []byte
	sum  []byte
}

func newSigner(key []byte) *signer {
	return &signer{sync.Pool{New: func() any { return &scratch{mac: hmac.New(sha256.New, key)} }}}
}

// appendSignature adds the signature of text[:n] to text.
func (w *scratch) appendSignature(n int) {
	w.mac.Reset()
	w.mac.Write(w.text[:n])
	w.sum = w.mac.Sum(w.sum[:0])
	w.text = base64url.AppendEncode(w.text, w.sum)
}

// sign makes a JWT from an encoded header, with its dot, and claims in JSON.
func (s *signer) sign(header string, claims []byte) string {
	w := s.pool.Get().(*scratch)
	defer s.pool.Put(w)
	w.text = append(base64url.AppendEncode(append(w.text[:0], header...), claims), '.')
	w.appendSignature(len(w.text) - 1)
	return string(w.text)
}

// open gives the claims, in JSON, of a token that this key signed. The caller has recognised its header.
func (s *signer) open(token string) (claims string, ok bool) {
	first, last := strings.IndexByte(token, '.'), strings.LastIndexByte(token, '.')
	if first == last {
		return "", false
	}
	w := s.pool.Get().(*scratch)
	defer s.pool.Put(w)
	w.text = append(w.text[:0], token...)
	w.appendSignature(last)
	if !hmac.Equal(w.text[last+1:len(token)], w.text[len(token):]) {
		return "", false
	}
	var err error
	w.sum, err = base64url.AppendDecode(w.sum[:0], w.text[first+1:last])
	return string(w.sum), err == nil
}
