package auth

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

// Wrong passwords allowed in a window, over all servers, or on each while Redis is down. An account allows more than
// one address can use up, so that a single stranger cannot lock its holder out.
const (
	attemptWindow         = 15 * time.Minute
	maxFailuresPerPair    = 10
	maxFailuresPerAddress = 100
	maxFailuresPerAccount = 50
	attemptTimeout        = 5 * time.Second
)

type counter struct {
	key   string
	limit int
}

// tryPassword reports whether password is the account's. The account is nil if email has none. Past a limit, the
// right password gets the same error as a wrong one.
func (s *Service) tryPassword(ctx context.Context, holder *ent.Account, email, password, address string) (bool, error) {
	var hash *string
	var epoch int
	if holder != nil {
		hash, epoch = holder.PasswordHash, holder.Epoch
	}
	// With the epoch in the key, a new password starts a new count.
	who, network := fmt.Sprintf("%d:%s", epoch, email), NetworkOf(address)
	counters := []counter{
		{"password-pair:" + network + ":" + who, maxFailuresPerPair},
		{"password-address:" + network, maxFailuresPerAddress},
		{"password-account:" + who, maxFailuresPerAccount},
	}
	if err := s.countAttempt(ctx, counters); err != nil {
		return false, err
	}
	right, err := s.hashers.matches(ctx, password, hash)
	if right || err != nil {
		s.forgive(ctx, counters)
	}
	return right, err
}

// countAttempt comes before the check, or any number of simultaneous guesses would get through.
func (s *Service) countAttempt(ctx context.Context, counters []counter) error {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	for _, c := range counters {
		verdict, err := s.attempts.Allow(ctx, c.key, c.limit, attemptWindow)
		if err != nil {
			return domain.Outage(err)
		}
		if !verdict.Allowed {
			minutes := int((verdict.RetryAfter + time.Minute - 1) / time.Minute)
			return domain.NewError(domain.RateLimited, "auth.tooManyPasswords", "Minutes", minutes)
		}
	}
	return nil
}

func (s *Service) forgive(ctx context.Context, counters []counter) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), attemptTimeout)
	defer cancel()
	for _, c := range counters {
		if err := s.attempts.Forgive(ctx, c.key); err != nil {
			s.Log.Warn("a sign-in that did not fail still counts as an attempt", "error", err)
			return
		}
	}
}

// NetworkOf treats an IPv6 /64 as one address, since one subscriber has all of it.
func NetworkOf(address string) string {
	if ip, err := netip.ParseAddr(address); err == nil && ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return address
}
