package auth

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"doorbuster/ent"
	"doorbuster/ent/buyersession"
	"doorbuster/ent/predicate"
	"doorbuster/internal/buyers"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const (
	// buyerSessionHeader starts the token of every sign-in by e-mail. It is {"alg":"HS256","kid":"session"}.
	buyerSessionHeader = "eyJhbGciOiJIUzI1NiIsImtpZCI6InNlc3Npb24ifQ."
	buyerSessionTTL    = 30 * 24 * time.Hour

	// A server remembers a sign-in for rememberSession, and each second reads which ones have ended in that time. So a
	// crowd that signed in during the countdown costs no look-ups when the sale opens.
	rememberSession = 10 * time.Minute
	// endingsWindow leaves room for another server's clock.
	endingsWindow = rememberSession + clockSkew
)

var errBuyerSignedOut = unauthenticated("signin.signedOut")

// maxKnownSessions holds a large crowd, at a few hundred bytes each.
const maxKnownSessions = 100_000

// knownSession is a sign-in that had not ended when it was read.
type knownSession struct {
	id            int64
	buyerID       string
	expires, read time.Time
}

// endings holds the IDs of the sign-ins that have ended within endingsWindow.
type endings map[int64]bool

// OpenBuyerSession stores a sign-in. Its token is a JWT so that a page can read the buyer's ID in it, but what makes it
// good is that its hash is stored.
func (s *Service) OpenBuyerSession(ctx context.Context, tx *ent.Tx, buyerID string) (string, time.Time, error) {
	now := s.Clock.Now()
	expires := now.Add(buyerSessionTTL).Truncate(time.Second)
	token := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": buyerID, "exp": expires.Unix(), "jti": rand.Text()})
	token.Header = map[string]any{"alg": token.Method.Alg(), "kid": "session"}
	text, err := token.SignedString(s.KeyFor("buyers' sign-ins"))
	if err != nil {
		return "", expires, err
	}
	return text, expires, tx.BuyerSession.Create().SetHash(digest(text)).SetBuyerID(buyerID).SetCreatedAt(now).SetExpiresAt(expires).Exec(ctx)
}

func (s *Service) identifyBuyerSession(hash string) (Identity, error) {
	now := s.Clock.Now()
	known, found := s.knownSessions.Get(hash)
	if !found || now.Sub(known.read) >= rememberSession {
		row, err := s.buyerSessions.Do(hash)
		if err != nil {
			return Identity{}, database.Explain(err)
		} else if row == nil {
			return Identity{}, errBuyerSignedOut
		}
		known = knownSession{row.ID, row.BuyerID, row.ExpiresAt, now}
		s.knownSessions.Add(hash, known)
	}
	ended, err := s.endings.get(struct{}{})
	if err != nil {
		return Identity{}, err
	} else if (*ended)[known.id] || !now.Before(known.expires) {
		return Identity{}, errBuyerSignedOut
	}
	return Identity{Caller: domain.Caller{Kind: domain.BuyerCaller, BuyerID: known.buyerID}, hash: hash, expires: known.expires}, nil
}

func (s *Service) readBuyerSessions(ctx context.Context, hashes []string) (map[string]*ent.BuyerSession, error) {
	rows, err := s.DB.BuyerSession.Query().Where(database.In(buyersession.FieldHash, hashes), buyersession.EndedAtIsNil()).All(ctx)
	found := make(map[string]*ent.BuyerSession, len(rows))
	for _, row := range rows {
		found[row.Hash] = row
	}
	return found, err
}

func (s *Service) readEndings(ctx context.Context, _ []struct{}) (map[struct{}]*endings, error) {
	ids, err := s.DB.BuyerSession.Query().Where(buyersession.EndedAtGT(s.Clock.Now().Add(-endingsWindow))).IDs(ctx)
	ended := make(endings, len(ids))
	for _, id := range ids {
		ended[id] = true
	}
	return map[struct{}]*endings{{}: &ended}, err
}

func liveBuyerSessions(now time.Time) predicate.BuyerSession {
	return buyersession.And(buyersession.EndedAtIsNil(), buyersession.ExpiresAtGT(now))
}

// endSessions keeps the rows for other servers to learn from, but not whose they were.
func endSessions(ctx context.Context, tx *ent.Tx, now time.Time, which predicate.BuyerSession) (int, error) {
	return tx.BuyerSession.Update().Where(which, buyersession.EndedAtIsNil()).SetEndedAt(now).SetBuyerID("").Save(ctx)
}

// EndBuyerSessions signs a buyer out on every server, within a second of the commit, and counts the sign-ins.
func EndBuyerSessions(ctx context.Context, tx *ent.Tx, buyerID string, now time.Time) (int, error) {
	return endSessions(ctx, tx, now, buyersession.BuyerID(buyerID))
}

// SignOutBuyer ends the caller's own sign-in. It reports false for a token that is not stored, such as the shop's own.
func (s *Service) SignOutBuyer(ctx context.Context, who Identity) (ended bool, err error) {
	if who.hash == "" {
		return false, nil
	}
	defer s.endings.forget()
	return true, s.DB.Tx(ctx, func(tx *ent.Tx) error {
		_, err := endSessions(ctx, tx, s.Clock.Now(), buyersession.Hash(who.hash))
		return err
	})
}

// SignOutEverywhere is EndBuyerSessions for staff.
func (s *Service) SignOutEverywhere(ctx context.Context, who domain.Caller, typedID string) (ended int, err error) {
	buyerID, problem := domain.TypedBuyerID(typedID)
	if problem != nil {
		return 0, problem
	}
	defer s.endings.forget()
	err = s.DB.Tx(ctx, func(tx *ent.Tx) (err error) {
		if ended, err = EndBuyerSessions(ctx, tx, buyerID, s.Clock.Now()); err != nil || ended == 0 {
			return err
		}
		return buyers.New(s.DB, s.Clock).Audit(ctx, tx, who, buyerID, "signed_out")
	})
	return ended, err
}

// CountBuyerSessions counts the devices on which a buyer is signed in by e-mail.
func (s *Service) CountBuyerSessions(ctx context.Context, typedID string) (int, error) {
	buyerID, problem := domain.TypedBuyerID(typedID)
	if problem != nil {
		return 0, problem
	}
	return s.DB.BuyerSession.Query().Where(buyersession.BuyerID(buyerID), liveBuyerSessions(s.Clock.Now())).Count(ctx)
}
