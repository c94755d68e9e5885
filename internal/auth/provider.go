package auth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"doorbuster/internal/domain"
)

// Limits on fetching an identity provider's keys.
const (
	// keysMaxAge bounds how long a key that the provider has withdrawn is still believed.
	keysMaxAge = 5 * time.Minute
	// keysMinAge keeps forged tokens from making this server flood the provider.
	keysMinAge   = 5 * time.Second
	keysTimeout  = 5 * time.Second
	maxKeysBytes = 1 << 20
)

var (
	errNoKeys = domain.NewError(domain.Unavailable, "auth.providerUnreachable")
	errNewKey = domain.NewError(domain.Unavailable, "auth.providerKeyUnknown")
)

// provider keeps the keys of the shop's identity provider. It fetches them itself: jwkset's own client would let one
// buyer of a crowd wait for a new key and refuse the rest, and drops a whole set for one key that it cannot read.
type provider struct {
	url    string
	client *http.Client
	clock  domain.Clock
	log    *slog.Logger

	fetching sync.Mutex
	current  atomic.Pointer[keySet]
}

// newProvider gives nil if none is configured.
func newProvider(cfg Config) (*provider, error) {
	if cfg.JWKSURL == "" {
		return nil, nil
	}
	address, err := url.Parse(cfg.JWKSURL)
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("--jwks-url must be an http or https address, such as https://login.example.com/.well-known/jwks.json")
	}
	if cfg.JWTIssuer == "" || cfg.JWTAudience == "" && !cfg.JWTAllowNoAudience {
		return nil, errors.New("--jwks-url needs --jwt-issuer and --jwt-audience, or the provider's tokens for any other " +
			"application would be accepted; if its tokens have no aud, use --jwt-allow-no-audience")
	}
	p := &provider{
		url: cfg.JWKSURL, clock: cfg.Clock, log: cfg.Log,
		client: &http.Client{
			Timeout:       keysTimeout,
			Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	p.current.Store(&keySet{failed: true})
	return p, nil
}

// retryWithNewKeys is for a token that fits none of the keys in tried, perhaps because the provider has a new one.
// It gives the keys that verified the token.
func (p *provider) retryWithNewKeys(ctx context.Context, tried *keySet, parser *jwt.Parser, token *jwt.Token) (*keySet, error) {
	// The fetch is shared, so this buyer's hanging up must not end it.
	latest := p.refresh(context.WithoutCancel(ctx))
	if latest.version != tried.version {
		if _, err := parser.Parse(token.Raw, latest.candidates); err == nil {
			return latest, nil
		}
	}
	switch id, named := token.Header["kid"].(string); {
	case latest.failed:
		return nil, errNoKeys
	case latest == tried && named && !latest.ids[id]:
		return nil, errNewKey // It was too soon to fetch again, so the key may exist.
	}
	return nil, errSignature
}

// refresh fetches the keys unless the last try ended within keysMinAge. Callers that arrive meanwhile share the fetch.
func (p *provider) refresh(ctx context.Context) *keySet {
	p.fetching.Lock()
	defer p.fetching.Unlock()
	last := p.current.Load()
	if p.clock().Sub(last.fetched).Abs() < keysMinAge {
		return last
	}
	next := *last
	document, err := p.fetch(ctx)
	if err == nil && (last.version == 0 || !bytes.Equal(document, last.document)) {
		err = p.readKeys(&next, document)
	}
	if err != nil && ctx.Err() == nil {
		p.log.Error("cannot fetch the keys at --jwks-url", "error", err, "keeping_earlier_keys", len(last.keys) > 0)
	}
	next.fetched, next.failed = p.clock(), err != nil
	p.current.Store(&next)
	return &next
}

func (p *provider) fetch(ctx context.Context) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.url, nil)
	if err != nil {
		return nil, err
	}
	response, err := p.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // It is only read.
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the answer has status %d, not 200", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxKeysBytes))
}

// readKeys replaces a set's keys with those in a document. After an error the set is unchanged.
func (p *provider) readKeys(set *keySet, document []byte) error {
	var published struct{ Keys []json.RawMessage }
	if err := json.Unmarshal(document, &published); err != nil || published.Keys == nil {
		return errors.Join(errors.New(`the answer is not a key set: JSON of up to 1 MiB with a list named "keys"`), err)
	}
	*set = keySet{document: document, version: set.version + 1, ids: map[string]bool{}}
	for _, raw := range published.Keys {
		if err := set.add(raw); err != nil {
			p.log.Warn("skipped a key at --jwks-url", "error", err)
		}
	}
	return nil
}
