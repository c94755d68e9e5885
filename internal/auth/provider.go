package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/MicahParks/keyfunc/v3"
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

// providerAlgorithms has no HMAC, which would take a public key for a secret.
var providerAlgorithms = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}

var errNoKeys = domain.NewError(domain.Unavailable, "auth.providerUnreachable")

// provider checks the tokens of the shop's identity provider. It fetches the keys itself: keyfunc's own client would
// let one buyer of a crowd wait for a new key and refuse the rest, and drops a whole set for one key it cannot read.
type provider struct {
	url, audience string
	parser        *jwt.Parser
	client        *http.Client
	clock         domain.Clock
	log           *slog.Logger

	fetching sync.Mutex
	current  atomic.Pointer[keySet]
}

// keySet is the state after a fetch. If that failed, the keys are those from before, or nil.
type keySet struct {
	keys    keyfunc.Keyfunc
	fetched time.Time
	failed  bool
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
	if cfg.JWTIssuer == "" || cfg.JWTAudience == "" {
		return nil, errors.New("--jwks-url needs --jwt-issuer and --jwt-audience, or the provider's tokens for any other application would be accepted")
	}
	p := &provider{
		url: cfg.JWKSURL, audience: cfg.JWTAudience, clock: cfg.Clock, log: cfg.Log,
		parser: newParser(cfg.Clock, providerAlgorithms, cfg.JWTIssuer, cfg.JWTAudience),
		client: &http.Client{
			Timeout:       keysTimeout,
			Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	p.current.Store(&keySet{failed: true})
	return p, nil
}

// claimsProvider reports whether a token's header names one of a provider's algorithms.
func claimsProvider(token string) bool {
	encoded, _, _ := strings.Cut(token, ".")
	text, err := base64url.DecodeString(encoded)
	var header struct{ Alg string }
	return err == nil && json.Unmarshal(text, &header) == nil && slices.Contains(providerAlgorithms, header.Alg)
}

func (p *provider) parse(ctx context.Context, token string) (grant, error) {
	known := p.current.Load()
	g, err := p.parseWith(ctx, known, token)
	if !errors.Is(err, errSignature) {
		return g, err
	}
	// The provider may have a new key. The fetch is shared, so this buyer's hanging up must not end it.
	latest := p.refresh(context.WithoutCancel(ctx), keysMinAge)
	if latest != known {
		g, err = p.parseWith(ctx, latest, token)
	}
	if latest.failed && errors.Is(err, errSignature) {
		return grant{}, errNoKeys
	}
	return g, err
}

func (p *provider) parseWith(ctx context.Context, set *keySet, token string) (grant, error) {
	if set.keys == nil {
		return grant{}, errSignature
	}
	return parse(p.parser, token, p.audience, set.keys.KeyfuncCtx(ctx))
}

// refresh fetches the keys unless the last try ended within age. Callers that arrive meanwhile wait and share it.
func (p *provider) refresh(ctx context.Context, age time.Duration) *keySet {
	p.fetching.Lock()
	defer p.fetching.Unlock()
	set := p.current.Load()
	if p.clock().Sub(set.fetched).Abs() < age {
		return set
	}
	keys, err := p.fetch(ctx)
	if err != nil {
		keys = set.keys
		if ctx.Err() == nil {
			p.log.Error("cannot fetch the keys at --jwks-url", "error", err, "keeping_earlier_keys", keys != nil)
		}
	}
	set = &keySet{keys: keys, fetched: p.clock(), failed: err != nil}
	p.current.Store(set)
	return set
}

func (p *provider) fetch(ctx context.Context) (keyfunc.Keyfunc, error) {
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
	var document struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(response.Body, maxKeysBytes)).Decode(&document); err != nil || document.Keys == nil {
		return nil, errors.Join(errors.New(`the answer is not a key set: JSON of up to 1 MiB with a list named "keys"`), err)
	}
	store := jwkset.NewMemoryStorage()
	for _, raw := range document.Keys {
		key, err := jwkset.NewJWKFromRawJSON(raw, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{SkipAll: true})
		if err != nil {
			p.log.Warn("skipped a key at --jwks-url", "error", err)
		} else if use := key.Marshal().USE; use == "" || use == jwkset.UseSig {
			if err := store.KeyWrite(ctx, key); err != nil {
				return nil, err
			}
		}
	}
	return keyfunc.New(keyfunc.Options{Storage: store})
}
