// Package auth knows who is calling: buyers by their tokens, programs by their keys, and staff by their sign-ins.
package auth

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/redis/go-redis/v9"

	"doorbuster/ent"
	"doorbuster/ent/buyersession"
	"doorbuster/ent/link"
	"doorbuster/ent/secret"
	"doorbuster/ent/session"
	"doorbuster/internal/domain"
	"doorbuster/internal/invitations"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/platform/periodic"
	"doorbuster/internal/store/database"
	"doorbuster/internal/store/redisconn"
	"doorbuster/internal/tokensecrets"
)

// Rows of the secrets table.
const (
	apiKeySecret = "api keys"
	// accountsLock is only ever locked: unlike an account, it is there before the first owner is.
	accountsLock = "accounts"
)

// Config is what a Service needs.
type Config struct {
	DB *database.DB
	// Redis may be nil for the command line, which signs nobody in.
	Redis redis.UniversalClient
	Clock domain.Clock
	Log   *slog.Logger

	// Secrets may be nil for the command line too. Tokens are then signed with a secret that no server accepts.
	Secrets *tokensecrets.Ring

	JWKSURL, JWTIssuer, JWTAudience string
	// JWTAllowNoAudience accepts a token without aud. JWTRefuseAnonymous refuses one whose is_anonymous is true.
	JWTAllowNoAudience, JWTRefuseAnonymous bool
}

// Service checks and issues credentials.
type Service struct {
	Config
	// OnLink, if set, is told of an account's new link, in the transaction that makes it.
	OnLink func(context.Context, *ent.Tx, *Invitation) error

	buyerSessions *coalesce.Group[string, *ent.BuyerSession]
	knownSessions *lru.Cache[string, knownSession]
	endings       *cache[struct{}, *endings]

	tokens       *verifier
	provider     *provider
	storedBuyers *cache[string, bool]

	invites    *coalesce.Group[invitations.Invitee, *invitations.Link]
	validities *cache[int64, *validity]

	keys     *cache[string, *ent.APIKey]
	sessions *cache[string, *Identity]
	attempts *redisconn.Limiter
	hashers  hashers

	keyUses, sessionUses uses
}

// New makes a Service.
func New(ctx context.Context, cfg Config) (s *Service, err error) {
	if cfg.Clock == nil {
		cfg.Clock = time.Now
	}
	if cfg.Log == nil {
		cfg.Log = slog.Default()
	}
	if cfg.Secrets == nil {
		cfg.Secrets = tokensecrets.Fixed(rand.Text())
	}
	s = &Service{Config: cfg, attempts: redisconn.NewLimiter(cfg.Redis), hashers: make(hashers, maxHashers)}
	if s.provider, err = newProvider(cfg); err != nil {
		return nil, err
	}
	if _, err := s.storedSecret(ctx, accountsLock); err != nil {
		return nil, err
	}
	s.tokens = newVerifier(cfg, s.provider)
	s.storedBuyers = newCache(s.readStoredBuyers)
	s.invites, s.validities = coalesce.ByKey(lookupLimits, s.readInvites), newCache(s.readValidities)
	s.keys, s.sessions = newCache(s.readKeys), newCache(s.readSessions)
	s.buyerSessions, s.endings = coalesce.ByKey(lookupLimits, s.readBuyerSessions), newCache(s.readEndings)
	s.knownSessions, err = lru.New[string, knownSession](maxKnownSessions)
	return s, err
}

// storedSecret reads a random value from the database. The first server to ask makes it.
func (s *Service) storedSecret(ctx context.Context, name string) ([]byte, error) {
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
		return nil, fmt.Errorf("read the %s secret: %w", name, err)
	}
	return row.Data, nil
}

// Run keeps the identity provider's keys fresh, clears away what has expired and saves last uses, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var saving sync.WaitGroup
	defer saving.Wait()
	saving.Go(func() { s.recordUses(ctx) })
	periodic.Job{Every: keysMaxAge, Pass: s.refreshAndPrune, Log: s.Log, Failure: "cannot clear away expired sign-ins and links"}.Run(ctx)
	return nil
}

func (s *Service) refreshAndPrune(ctx context.Context) error {
	if s.provider != nil {
		s.provider.refresh(ctx)
	}
	return s.DB.Tx(ctx, func(tx *ent.Tx) error {
		now := s.Clock.Now()
		if _, err := tx.Session.Delete().Where(session.ExpiresAtLTE(now)).Exec(ctx); err != nil {
			return err
		}
		if _, err := tx.BuyerSession.Delete().Where(buyersession.ExpiresAtLTE(now)).Exec(ctx); err != nil {
			return err
		}
		_, err := tx.Link.Delete().Where(link.ExpiresAtLTE(now)).Exec(ctx)
		return err
	})
}

// transact is DB.Tx with a result, which is nil after any error.
func transact[T any](ctx context.Context, db *database.DB, work func(tx *ent.Tx) (*T, error)) (result *T, err error) {
	err = db.Tx(ctx, func(tx *ent.Tx) (err error) {
		result, err = work(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// digest is how keys, sign-ins and links are stored. They are random, so a quick hash is enough.
func digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// derive makes a key that cannot be worked out without the secret, and tells nothing about it.
func derive(secret, purpose []byte) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write(purpose)
	return mac.Sum(nil)
}
