package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/coocood/freecache"
	"github.com/goccy/go-json"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/time/rate"

	"doorbuster/internal/domain"
	"doorbuster/internal/tokensecrets"
)

const (
	// clockSkew excuses an issuer whose clock is ahead. It applies to nbf, never to exp.
	clockSkew = time.Minute
	// defaultAudience is what a token's aud must name, if it has one, when no audience is configured.
	defaultAudience = "doorbuster"
	// campaignClaim holds the ID of the only campaign that a token is good for.
	campaignClaim = "doorbuster_campaign"
	// An exp past millisecondsFrom, in the year 5138, is surely in milliseconds.
	millisecondsFrom = 1e11
)

var (
	errExpired      = unauthenticated("auth.tokenExpired")
	errEarly        = unauthenticated("auth.tokenEarly")
	errSignature    = unauthenticated("auth.tokenSignature")
	errRetired      = unauthenticated("secrets.tokenRetired")
	errAudience     = unauthenticated("auth.tokenAudience")
	errIssuer       = unauthenticated("auth.tokenIssuer")
	errMissingClaim = unauthenticated("auth.tokenLacksClaim")
	errSubject      = unauthenticated("auth.tokenSubject", "Max", domain.MaxBuyerIDBytes)
	errMalformed    = unauthenticated("auth.tokenMalformed")
	errCritical     = unauthenticated("auth.tokenCritical")
	errPurpose      = unauthenticated("auth.tokenPurpose")
	errAnonymous    = unauthenticated("auth.tokenAnonymous")
)

// buyerToken is what a good token says.
type buyerToken struct {
	buyerID    string
	campaignID int64
	expires    time.Time
	// secret signed the token. If it is nil, keysVersion is that of the provider's keys which verified the token.
	secret      *tokensecrets.Secret
	keysVersion uint64
}

// verifier checks buyers' JWTs, signed with the shared secret or by the identity provider.
type verifier struct {
	secrets *tokensecrets.Ring
	// provider is nil if none is configured.
	provider *provider
	parser   *jwt.Parser
	// issuer and audience are required of tokens that are signed with the secret, unless empty.
	issuer, audience           string
	sharedRules, providerRules *jwt.Validator
	// ownAudience is what a token must name if it names any.
	ownAudience     string
	refuseAnonymous bool

	verified verifiedTokens

	log                             *slog.Logger
	warnMilliseconds, warnAnonymous rate.Sometimes
}

func newVerifier(cfg Config, provider *provider) *verifier {
	verified := verifiedTokens{freecache.NewCache(verifiedTokenBytes), cfg.Secrets, provider}
	v := &verifier{
		secrets: cfg.Secrets, provider: provider, verified: verified, log: cfg.Log,
		ownAudience: cmp.Or(cfg.JWTAudience, defaultAudience), refuseAnonymous: cfg.JWTRefuseAnonymous,
		warnMilliseconds: rate.Sometimes{Interval: time.Hour}, warnAnonymous: rate.Sometimes{Interval: time.Hour},
	}
	algorithms := []string{jwt.SigningMethodHS256.Alg()}
	if provider == nil {
		v.issuer, v.audience = cfg.JWTIssuer, cfg.JWTAudience
	} else { // The two settings then describe the provider's tokens only.
		algorithms = append(algorithms, providerAlgorithms...)
		v.providerRules = newRules(cfg, cfg.JWTIssuer, cfg.JWTAudience)
	}
	v.sharedRules = newRules(cfg, v.issuer, v.audience)
	v.parser = jwt.NewParser(jwt.WithValidMethods(algorithms), jwt.WithStrictDecoding(), jwt.WithoutClaimsValidation())
	return v
}

func newRules(cfg Config, issuer, audience string) *jwt.Validator {
	options := []jwt.ParserOption{
		jwt.WithExpirationRequired(), jwt.WithIssuer(issuer), jwt.WithTimeFunc(cfg.Clock), jwt.WithLeeway(clockSkew),
	}
	if audience != "" && !cfg.JWTAllowNoAudience {
		options = append(options, jwt.WithAudience(audience))
	}
	return jwt.NewValidator(options...)
}

// verify checks everything but the exact moment of expiry, which is left to the caller.
func (v *verifier) verify(ctx context.Context, text string) (buyerToken, error) {
	hash := sha256.Sum256([]byte(text))
	if token, found := v.verified.find(hash); found {
		return token, nil
	}
	token, err := v.parse(ctx, text)
	if err == nil {
		v.verified.add(hash, token)
	}
	return token, err
}

// withEachSecret calls parse until a secret fits the signature, or none is left. Only HS256 fails with
// ErrSignatureInvalid, so a provider's token is parsed once.
func (v *verifier) withEachSecret(parse func(*tokensecrets.Secret) error) (secret *tokensecrets.Secret, err error) {
	for _, secret = range v.secrets.Accepted() {
		if err = parse(secret); !errors.Is(err, jwt.ErrSignatureInvalid) {
			break
		}
	}
	return secret, err
}

// sentClaims are a map, because a struct's sub would be filled from "Sub" too.
type sentClaims struct{ jwt.MapClaims }

// UnmarshalJSON fills the map faster than the JWT library's encoding/json would.
func (c *sentClaims) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, (*map[string]any)(&c.MapClaims))
}

func (v *verifier) parse(ctx context.Context, text string) (buyerToken, error) {
	var sent sentClaims
	var keys *keySet // It stays nil for the shared secret.
	var parsed *jwt.Token
	secret, err := v.withEachSecret(func(secret *tokensecrets.Secret) (err error) {
		parsed, err = v.parser.ParseWithClaims(text, &sent, func(token *jwt.Token) (any, error) {
			if token.Method == jwt.SigningMethodHS256 {
				return secret.TokenKey, nil
			}
			keys = v.provider.current.Load()
			return keys.candidates(token)
		})
		return err
	})
	if err != nil && keys != nil {
		keys, err = v.provider.retryWithNewKeys(ctx, keys, v.parser, parsed)
	}
	if err != nil {
		return buyerToken{}, explainJWT(err)
	}
	claims := sent.MapClaims
	if err := checkPurpose(parsed.Header, claims); err != nil {
		return buyerToken{}, err
	}
	if keys == nil {
		token, err := v.readClaims(claims, v.sharedRules)
		token.secret = secret
		return token, err
	}
	token, err := v.readClaims(claims, v.providerRules)
	token.keysVersion = keys.version
	return token, err
}

// checkPurpose refuses what a trusted key has signed for another use, such as a notice that someone has signed out.
func checkPurpose(header map[string]any, claims jwt.MapClaims) error {
	if _, found := header["crit"]; found { // RFC 7515: these must be understood, and this server knows none.
		return errCritical
	}
	mediaType, _ := header["typ"].(string)
	purpose, explicit := strings.CutSuffix(strings.TrimPrefix(strings.ToLower(mediaType), "application/"), "+jwt")
	events, _ := claims["events"].(map[string]any)
	_, isLogout := events["http://schemas.openid.net/event/backchannel-logout"]
	if isLogout || explicit && !slices.Contains([]string{"at", "id", "id_token"}, purpose) {
		return errPurpose
	}
	return nil
}

func (v *verifier) readClaims(claims jwt.MapClaims, rules *jwt.Validator) (buyerToken, error) {
	if err := normalizeClaims(claims); err != nil {
		return buyerToken{}, err
	}
	if err := rules.Validate(claims); err != nil {
		return buyerToken{}, explainJWT(err)
	}
	if audience, err := claims.GetAudience(); err != nil {
		return buyerToken{}, errMalformed
	} else if len(audience) > 0 && !slices.Contains(audience, v.ownAudience) {
		return buyerToken{}, errAudience
	}
	if claims["is_anonymous"] == true {
		if v.refuseAnonymous {
			return buyerToken{}, errAnonymous
		}
		v.warnAnonymous.Do(func() {
			v.log.Warn("accepted a token with is_anonymous, so one person can be many buyers: see --jwt-refuse-anonymous")
		})
	}
	expires, _ := claims.GetExpirationTime() // The rules have required it.
	if expires.Unix() > millisecondsFrom {
		v.warnMilliseconds.Do(func() {
			v.log.Warn("accepted a token that never expires: its exp seems to be in milliseconds, not seconds", "exp", expires.Unix())
		})
	}
	token, err := readBuyer(claims)
	token.expires = expires.Time
	return token, err
}

// normalizeClaims takes a null for an absent claim and a quoted time for a number, as some issuers write them. It
// also refuses an aud of the wrong type, which the library would take for none.
func normalizeClaims(claims jwt.MapClaims) error {
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	for _, name := range []string{"exp", "nbf"} {
		if quoted, ok := claims[name].(string); ok {
			var seconds float64
			if json.Unmarshal([]byte(quoted), &seconds) != nil {
				return errMalformed
			}
			claims[name] = seconds
		}
	}
	switch claims["aud"].(type) {
	case nil, string, []any:
		return nil
	}
	return errMalformed
}

// readBuyer reads the claims that a token shares with a personal link.
func readBuyer(claims jwt.MapClaims) (token buyerToken, err error) {
	subject, err := claims.GetSubject()
	campaign, isText := claims[campaignClaim].(string)
	if err != nil || !isText && claims[campaignClaim] != nil {
		return buyerToken{}, errMalformed
	}
	var problem *domain.Error
	if token.buyerID, problem = domain.BuyerID(subject); problem != nil {
		return buyerToken{}, errSubject
	}
	if campaign != "" {
		if token.campaignID, problem = domain.ParseID(campaign); problem != nil || token.campaignID == 0 {
			return buyerToken{}, errMalformed
		}
	}
	return token, nil
}

// explainJWT turns the library's error into one for the caller.
func explainJWT(err error) error {
	if coded, ok := errors.AsType[*domain.Error](err); ok {
		return coded
	}
	switch {
	case errors.Is(err, jwt.ErrTokenSignatureInvalid), errors.Is(err, jwt.ErrTokenUnverifiable):
		return errSignature
	case errors.Is(err, jwt.ErrTokenExpired):
		return errExpired
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return errEarly
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return errMissingClaim
	case errors.Is(err, jwt.ErrTokenInvalidIssuer):
		return errIssuer
	case errors.Is(err, jwt.ErrTokenInvalidAudience):
		return errAudience
	}
	return errMalformed
}
