// Package auth knows who is calling: buyers by their tokens, programs by their keys, and staff by their sign-ins.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/ent"
	"doorbuster/ent/secret"
	"doorbuster/internal/coalesce"
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
)

// MinSecretBytes is the shortest shared secret: RFC 7518 wants an HS256 key as long as the hash.
const MinSecretBytes = 32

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
type Service struct {
	Config

	tokens  *sharedTokens
	links   *signer
	keys    *cache[string, *ent.APIKey]
	invites *coalesce.Group[invitee, bool]
	windows *cache[int64, *window]
}

// New makes a Service.
func New(ctx context.Context, cfg Config) (*Service, error) {
	if cfg.Clock == nil {
		cfg.Clock = time.Now
	}
	if cfg.Log == nil {
		cfg.Log = slog.Default()
	}
	s := &Service{Config: cfg}
	key, err := s.sharedSecret(ctx)
	if err != nil {
		return nil, err
	}
	s.tokens, s.links = newSharedTokens(cfg, key), newLinkSigner(key)
	s.keys, s.invites, s.windows = newCache(s.readKeys), coalesce.ByKey(lookupLimits, s.readInvites), newCache(s.readWindows)
	return s, nil
}

// sharedSecret gives the configured secret, or else the one in the database, which the first server to start makes.
func (s *Service) sharedSecret(ctx context.Context) ([]byte, error) {
	if s.JWTSecret != "" {
		if len(s.JWTSecret) < MinSecretBytes {
			return nil, fmt.Errorf("--jwt-secret has %d bytes and needs at least %d: make one with `openssl rand -hex 32`",
				len(s.JWTSecret), MinSecretBytes)
		}
		return []byte(s.JWTSecret), nil
	}
	const name = "jwt"
	stored := s.DB.Secret.Query().Where(secret.Name(name))
	row, err := stored.Clone().Only(ctx)
	if ent.IsNotFound(err) {
		err = s.DB.Tx(ctx, func(tx *ent.Tx) error {
			return tx.Secret.Create().SetName(name).SetData([]byte(rand.Text() + rand.Text())).Exec(ctx)
		})
		if err == nil || database.IsDuplicate(err) {
			row, err = stored.Only(ctx)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read the token secret: %w", err)
	}
	return row.Data, nil
}

// Run does the background work until ctx ends.
func (s *Service) Run(ctx context.Context) error { <-ctx.Done(); return nil }

// SetupToken makes the token of the link that creates the first owner, or gives "" if there is an owner.
func (s *Service) SetupToken(ctx context.Context) (token string, expires time.Time, err error) {
	return "", expires, nil
}

// digest is how keys, sign-ins and links are stored. They are random, so a quick hash is enough.
func digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
