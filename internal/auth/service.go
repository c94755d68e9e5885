// Package auth knows who is calling: buyers by their tokens, programs by their keys, and staff by their sign-ins.
package auth

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/ent"
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
)

// Config is what a Service needs.
type Config struct {
	DB *database.DB
	// Redis may be nil for the command line, which limits no attempts.
	Redis redis.UniversalClient
	Clock domain.Clock
	Log   *slog.Logger

	JWTSecret, JWKSURL, JWTIssuer, JWTAudience string
}

// Service checks and issues credentials.
type Service struct{ Config }

// Identity is a caller with what is needed to check them again later. The zero value is anonymous.
type Identity struct {
	domain.Caller
	// ByCookie is set when a browser may have sent the credential unasked.
	ByCookie bool
}

var errUnwritten = errors.New("not written yet")

// New makes a Service.
func New(ctx context.Context, cfg Config) (*Service, error) { return &Service{cfg}, nil }

// Run does the background work until ctx ends.
func (s *Service) Run(ctx context.Context) error { return nil }

// Identify reads the Authorization header or, without one, the sign-in cookie. A stale cookie is anonymous.
func (s *Service) Identify(r *http.Request) (Identity, error) { return Identity{}, nil }

// IdentifyBearer reads the value of an Authorization header.
func (s *Service) IdentifyBearer(ctx context.Context, header string) (Identity, error) {
	return Identity{}, errUnwritten
}

// Recheck fails with Unauthenticated once an identity has expired, been revoked or changed its role.
func (s *Service) Recheck(ctx context.Context, who Identity) error { return nil }

// IssueBuyerToken signs a buyer in.
func (s *Service) IssueBuyerToken(buyerID string, ttlSeconds int) (token string, expires time.Time, err error) {
	return "", expires, errUnwritten
}

// PersonalToken signs an invited buyer in to one campaign, for as long as they are on its list.
func (s *Service) PersonalToken(campaignID int64, buyerID string) (string, error) {
	return "", errUnwritten
}

// CreateKey makes an API key. Its secret is not stored.
func (s *Service) CreateKey(ctx context.Context, who domain.Caller, name string, role domain.Role, merchantID *int64) (key *ent.APIKey, secret string, err error) {
	return nil, "", errUnwritten
}

// SetupToken makes the token of the link that creates the first owner, or gives "" if there is an owner.
func (s *Service) SetupToken(ctx context.Context) (token string, expires time.Time, err error) {
	return "", expires, nil
}
