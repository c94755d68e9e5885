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
	errExpired   = unauthenticated("The token has expired. Sign in again.", "令牌已过期，请重新登录。")
	errEarly     = unauthenticated("The token is not valid yet: see its nbf claim.", "令牌尚未生效，请检查 nbf 声明。")
	errSignature = unauthenticated(
		"The token is not signed with a key and algorithm that this server accepts.", "令牌的签名密钥或算法不被本服务器接受。")
	errAudience  = unauthenticated("The token is for another audience: see its aud claim.", "令牌的受众不符，请检查 aud 声明。")
	errIssuer    = unauthenticated("The token is from another issuer: see its iss claim.", "令牌的签发方不符，请检查 iss 声明。")
	errUnclaimed = unauthenticated(
		"The token lacks a claim. It needs sub and exp, and iss and aud where the server is set to check them.",
		"令牌缺少声明。必须包含 sub 和 exp；服务器要求校验时还须包含 iss 和 aud。")
	errSubject = unauthenticated(
		"The token's sub claim must be a buyer ID: a string of 1 to %d bytes.", "令牌的 sub 声明须为买家 ID：1 到 %d 字节的字符串。",
		domain.MaxBuyerIDBytes)
	errMalformed = unauthenticated(
		"This is neither an API key nor a well-formed JWT, with sub as a string and exp as a number.",
		"这既不是 API 密钥，也不是格式正确的 JWT（sub 须为字符串，exp 须为数字）。")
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
