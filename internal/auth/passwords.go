package auth

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"doorbuster/internal/domain"
)

// Limits on passwords.
const (
	MinPasswordChars = 10
	MaxPasswordChars = 256

	// maxHashers keeps a flood of sign-ins from taking the sale's processors and memory.
	maxHashers = 1
	hasherWait = 20 * time.Second
)

// hashCost is the least that OWASP recommends. Each hash names its own cost, so this can rise.
var hashCost = &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

var errHashersBusy = domain.NewError(domain.RateLimited, "auth.signInBusy")

// decoyHash is checked when there is no password to check, so that the delay does not tell which accounts exist.
var decoyHash = sync.OnceValues(func() (string, error) { return argon2id.CreateHash(rand.Text(), hashCost) })

func checkPassword(field, password, email string) *domain.Error {
	if problem := domain.CheckText(field, password, MinPasswordChars, MaxPasswordChars); problem != nil {
		return problem
	}
	if strings.EqualFold(strings.TrimSpace(password), email) {
		return domain.Invalid(field, "auth.passwordIsEmail")
	}
	return nil
}

// hashers holds a token for each hash under way.
type hashers chan struct{}

func (h hashers) enter(ctx context.Context) error {
	select {
	case h <- struct{}{}:
		return nil
	case <-ctx.Done():
	case <-time.After(hasherWait):
	}
	return errHashersBusy
}

// hash normalises first, because keyboards differ in how they compose the same characters.
func (h hashers) hash(ctx context.Context, password string) (string, error) {
	if err := h.enter(ctx); err != nil {
		return "", err
	}
	defer func() { <-h }()
	return argon2id.CreateHash(norm.NFKC.String(password), hashCost)
}

// matches takes as long to refuse a nil hash as a wrong password.
func (h hashers) matches(ctx context.Context, password string, hash *string) (bool, error) {
	if err := h.enter(ctx); err != nil {
		return false, err
	}
	defer func() { <-h }()
	if hash == nil {
		decoy, err := decoyHash()
		if err != nil {
			return false, err
		}
		hash = &decoy
	}
	return argon2id.ComparePasswordAndHash(norm.NFKC.String(password), *hash)
}
