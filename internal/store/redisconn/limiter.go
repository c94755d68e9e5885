package redisconn

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

// countScript adds ARGV[1] to a counter and returns the count and the milliseconds left of its window.
// Only adding opens a window, and it does so in the same step, so no counter is ever left without an expiry.
const countScript = `
local step = tonumber(ARGV[1])
local count = tonumber(redis.call('GET', KEYS[1]) or '0')
if step > 0 or (step < 0 and count > 0) then
  count = redis.call('INCRBY', KEYS[1], ARGV[1])
end
if step > 0 and redis.call('PTTL', KEYS[1]) < 0 then
  redis.call('PEXPIRE', KEYS[1], ARGV[2])
end
return {count, redis.call('PTTL', KEYS[1])}`

// Limiter counts attempts in fixed windows that all servers share. A key's window opens with its first attempt,
// and refused attempts do not lengthen it. Emptying Redis forgets the counts.
//
// When Redis fails, each server counts for itself, so a method fails only if its context has ended.
type Limiter struct {
	client redis.UniversalClient
	script *redis.Script
	local  *localCounts
}

// Verdict says whether an attempt may go ahead.
type Verdict struct {
	Allowed bool
	// RetryAfter is what is left of the window, when the attempt is not allowed.
	RetryAfter time.Duration
}

// NewLimiter returns a Limiter. All limiters share one set of keys, so start a key with its purpose.
func NewLimiter(client redis.UniversalClient) *Limiter {
	return &Limiter{client: client, script: redis.NewScript(countScript), local: &localCounts{windows: map[string]localWindow{}}}
}

// Allow counts an attempt, and allows the first limit of them in each window.
func (l *Limiter) Allow(ctx context.Context, key string, limit int, window time.Duration) (Verdict, error) {
	return l.count(ctx, key, 1, limit, window)
}

// Check says what Allow would, without counting.
func (l *Limiter) Check(ctx context.Context, key string, limit int) (Verdict, error) {
	return l.count(ctx, key, 0, limit-1, 0)
}

// Forgive takes one attempt back. To limit failures only, call Allow before each attempt and Forgive after a
// success: checking first and counting afterwards would let any number of simultaneous guesses through.
func (l *Limiter) Forgive(ctx context.Context, key string) error {
	_, err := l.count(ctx, key, -1, 0, 0)
	return err
}

func (l *Limiter) count(ctx context.Context, key string, step, limit int, window time.Duration) (Verdict, error) {
	key = counterKey(key)
	reply, err := l.script.Run(ctx, l.client, []string{key}, step, max(1, window.Milliseconds())).Int64Slice()
	if err == nil {
		return verdictOf(reply[0] <= int64(limit), time.Duration(reply[1])*time.Millisecond), nil
	}
	if ctx.Err() != nil {
		return Verdict{}, fmt.Errorf("count attempts: %w", err)
	}
	count, left, counted := l.local.add(key, step, window, time.Now())
	return verdictOf(counted && count <= int64(limit), left), nil
}

func verdictOf(allowed bool, left time.Duration) Verdict {
	if allowed {
		return Verdict{Allowed: true}
	}
	return Verdict{RetryAfter: max(time.Millisecond, left)}
}

// counterKey hashes, because keys hold what strangers typed: any length, and sometimes a password.
func counterKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("limit:%x", sum[:16])
}
