package auth

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"doorbuster/internal/domain"
)

// Limits on buyer tokens.
const (
	MaxTokenSeconds = 366 * 24 * 60 * 60
	testTokenTTL    = time.Hour
	// clockSkew excuses an issuer whose clock is ahead. It applies to nbf, never to exp.
	clockSkew = time.Minute
)

const (
	// defaultAudience is what a token's aud must name, if it has one, when no audience is configured.
	defaultAudience = "doorbuster"
	// tokenHeader is {"alg":"HS256","typ":"JWT"}.
	tokenHeader = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9."
)

var (
	errExpired   = unauthenticated("auth.tokenExpired")
	errEarly     = unauthenticated("auth.tokenEarly")
	errSignature = unauthenticated("auth.tokenSignature")
	errAudience  = unauthenticated("auth.tokenAudience")
	errIssuer    = unauthenticated("auth.tokenIssuer")
	errUnclaimed = unauthenticated("auth.tokenLacksClaim")
	errSubject   = unauthenticated("auth.tokenSubject", "Max", domain.MaxBuyerIDBytes)
	errMalformed = unauthenticated("auth.tokenMalformed")
)

// claims are a buyer token's.
type claims struct {
	jwt.RegisteredClaims
	// Campaign is the ID of the only campaign that the token is good for.
	Campaign string `json:"doorbuster_campaign,omitempty"`
}

// grant is what a token with a good signature, issuer and audience says.
type grant struct {
	subject, campaign string
	expires           time.Time
}

// sharedTokens are the tokens signed with the shared secret.
type sharedTokens struct {
	key    []byte
	signer *signer
	parser *jwt.Parser
	// issuer and audience are required of every token, unless empty.
	issuer, audience string
	// ours is the audience that a token must name if it names any.
	ours string
}

func newSharedTokens(cfg Config, key []byte) *sharedTokens {
	t := &sharedTokens{key: key, signer: newSigner(key), ours: cmp.Or(cfg.JWTAudience, defaultAudience)}
	if cfg.JWKSURL == "" { // Otherwise the two settings describe the identity provider's tokens.
		t.issuer, t.audience = cfg.JWTIssuer, cfg.JWTAudience
	}
	t.parser = newParser(cfg.Clock, []string{"HS256"}, t.issuer, t.audience)
	return t
}

func newParser(clock domain.Clock, algorithms []string, issuer, audience string) *jwt.Parser {
	options := []jwt.ParserOption{
		jwt.WithValidMethods(algorithms), jwt.WithExpirationRequired(), jwt.WithIssuer(issuer),
		jwt.WithTimeFunc(clock), jwt.WithLeeway(clockSkew), jwt.WithStrictDecoding(),
	}
	if audience != "" {
		options = append(options, jwt.WithAudience(audience))
	}
	return jwt.NewParser(options...)
}

func (t *sharedTokens) parse(token string) (grant, error) {
	return parse(t.parser, token, t.ours, func(*jwt.Token) (any, error) { return t.key, nil })
}

func parse(parser *jwt.Parser, token, audience string, key jwt.Keyfunc) (grant, error) {
	var c claims
	_, err := parser.ParseWithClaims(token, &c, key)
	if coded, ok := errors.AsType[*domain.Error](err); ok {
		return grant{}, coded
	}
	switch {
	case errors.Is(err, jwt.ErrTokenSignatureInvalid), errors.Is(err, jwt.ErrTokenUnverifiable):
		return grant{}, errSignature
	case errors.Is(err, jwt.ErrTokenExpired):
		return grant{}, errExpired
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return grant{}, errEarly
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return grant{}, errUnclaimed
	case errors.Is(err, jwt.ErrTokenInvalidIssuer):
		return grant{}, errIssuer
	case errors.Is(err, jwt.ErrTokenInvalidAudience), err == nil && len(c.Audience) > 0 && !slices.Contains(c.Audience, audience):
		return grant{}, errAudience
	case err != nil:
		return grant{}, errMalformed
	}
	return grant{c.Subject, c.Campaign, c.ExpiresAt.Time}, nil
}

func (s *Service) identifyBuyer(ctx context.Context, token string) (Identity, error) {
	now := s.Clock()
	g, ok := s.tokens.parsePlain(token, now)
	if !ok {
		var err error
		if g, err = s.parseAny(ctx, token); err != nil {
			return Identity{}, err
		}
	}
	if !now.Before(g.expires) {
		return Identity{}, errExpired
	}
	who, err := buyerOf(g.subject, g.campaign)
	return Identity{Caller: who, expires: g.expires}, err
}

func (s *Service) parseAny(ctx context.Context, token string) (grant, error) {
	if s.provider != nil && claimsProvider(token) {
		return s.provider.parse(ctx, token)
	}
	return s.tokens.parse(token)
}

func buyerOf(subject, campaign string) (domain.Caller, error) {
	who := domain.Caller{Kind: domain.BuyerCaller}
	var problem *domain.Error
	if who.BuyerID, problem = domain.BuyerID(subject); problem != nil {
		return domain.Caller{}, errSubject
	}
	if campaign != "" {
		if who.CampaignID, problem = domain.ParseID(campaign); problem != nil || who.CampaignID == 0 {
			return domain.Caller{}, errMalformed
		}
	}
	return who, nil
}
