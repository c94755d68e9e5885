package idgen

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	redisEpochSeconds = 1767225600 // 2026-01-01 UTC
	counterBits       = 32
	maxCounter        = 1<<counterBits - 1
	upperHalf         = 1 << (counterBits - 1)
	maxSeconds        = 1<<31 - 1

	// counterLifetime runs from a counter's last use, so it ends at least a day after the counter's day does,
	// whatever Redis's own clock says.
	counterLifetime = 48 * time.Hour
)

// Redis makes IDs from 31 bits of seconds and a 32-bit counter that all servers share, one for each UTC day.
//
// If Redis loses the counter, IDs can repeat within one second. The primary key of the orders catches that.
//
// When Redis fails, each server counts for itself from a random point in the counter's upper half, far from where
// Redis counts. The primary key also catches the rare clash between two servers.
type Redis struct {
	client redis.UniversalClient
	prefix string
	now    func() time.Time

	mu        sync.Mutex
	localLast int64
}

// NewRedis returns a generator that counts in the key icr:<prefix>:<yyyy:MM:dd>.
func NewRedis(client redis.UniversalClient, prefix string, now func() time.Time) *Redis {
	return &Redis{client: client, prefix: prefix, now: now, localLast: upperHalf + rand.Int64N(upperHalf)}
}

// Take costs one round trip, whatever n is.
func (r *Redis) Take(ctx context.Context, n int) ([]int64, error) {
	if err := checkCount(n); err != nil || n == 0 {
		return nil, err
	}
	now := r.now().UTC()
	seconds := now.Unix() - redisEpochSeconds
	if seconds < 0 || seconds > maxSeconds {
		return nil, fmt.Errorf("%w: it reads %s", ErrClockOutOfRange, now.Format(time.RFC3339))
	}

	key := "icr:" + r.prefix + ":" + now.Format("2006:01:02")
	pipeline := r.client.Pipeline()
	counter := pipeline.IncrBy(ctx, key, int64(n))
	pipeline.Expire(ctx, key, counterLifetime)
	_, err := pipeline.Exec(ctx)
	last := counter.Val()
	if err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("take order IDs: %w", err)
		}
		last = r.countLocally(int64(n))
	}
	if last < int64(n) || last > maxCounter {
		return nil, fmt.Errorf("%w: %s is at %d", ErrCounterOverflow, key, last)
	}

	ids := make([]int64, n)
	for i := range ids {
		ids[i] = seconds<<counterBits | (last - int64(n-1-i))
	}
	return ids, nil
}

func (r *Redis) countLocally(n int64) (last int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.localLast+n > maxCounter {
		r.localLast = upperHalf
	}
	r.localLast += n
	return r.localLast
}

// RedisID is what an ID from the Redis generator holds.
type RedisID struct {
	Time    time.Time // UTC, to the second
	Counter int64
}

// DecodeRedis takes apart an ID from the Redis generator.
func DecodeRedis(id int64) (RedisID, error) {
	if err := checkID(id); err != nil {
		return RedisID{}, err
	}
	return RedisID{Time: time.Unix(redisEpochSeconds+id>>counterBits, 0).UTC(), Counter: id & maxCounter}, nil
}
