package buyerlock

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	redsyncredis "github.com/go-redsync/redsync/v4/redis"
	"github.com/redis/go-redis/v9"

	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/redisconn"
)

// Size stays far below the number of values that Lua can unpack.
var pipelineLimits = coalesce.Limits{Size: 1000, Timeout: time.Second}

// releaseScript is redsync's release for many locks at once: it deletes those that still have their owner's value.
const releaseScript = `
local values, ours = redis.call('MGET', unpack(KEYS)), {}
for i = 1, #KEYS do
  if values[i] == ARGV[i] then ours[#ours + 1] = KEYS[i] end
end
if #ours == 0 then return 0 end
return redis.call('DEL', unpack(ours))`

// pool is a Redis for redsync on which all who take or release a lock at the same time share one round trip.
// It has only what TryLock and Unlock call.
type pool struct {
	redsyncredis.Conn
	client redis.UniversalClient
	steps  *coalesce.Group[step, redis.Cmder]
}

// step takes a lock or, without an expiry, releases it.
type step struct {
	key, value string
	expiry     time.Duration
}

type source struct{ *pool }

func (s source) Get(context.Context) (redsyncredis.Conn, error) { return s.pool, nil }

func newPool(client redis.UniversalClient) *pool {
	p := &pool{client: client}
	p.steps = coalesce.New(pipelineLimits, p.send)
	return p
}

func (p *pool) SetNX(key, value string, expiry time.Duration) (bool, error) {
	reply, err := p.steps.Do(step{key, value, expiry})
	if err != nil {
		return false, err
	}
	return reply.(*redis.BoolCmd).Result()
}

// Eval releases a lock, and does not tell whether it had expired.
func (p *pool) Eval(_ *redsyncredis.Script, keyAndValue ...any) (any, error) {
	if len(keyAndValue) != 2 {
		return nil, errors.ErrUnsupported
	}
	return int64(1), p.release(keyAndValue[0].(string), keyAndValue[1].(string))
}

func (p *pool) release(key, value string) error {
	reply, err := p.steps.Do(step{key: key, value: value})
	if err != nil {
		return err
	}
	return reply.Err()
}

func (p *pool) Close() error { return nil }

func (p *pool) send(ctx context.Context, steps []step) ([]redis.Cmder, error) {
	pipeline := p.client.Pipeline()
	replies := make([]redis.Cmder, len(steps))
	var releases []int
	for i, s := range steps {
		if s.expiry == 0 {
			releases = append(releases, i)
		}
	}
	for group := range sameSlot(p.client, releases) {
		keys, values := make([]string, len(group)), make([]any, len(group))
		for n, i := range group {
			keys[n], values[n] = steps[i].key, steps[i].value
		}
		reply := pipeline.Eval(ctx, releaseScript, keys, values...)
		for _, i := range group {
			replies[i] = reply
		}
	}
	for i, s := range steps {
		if s.expiry != 0 {
			replies[i] = pipeline.SetNX(ctx, s.key, s.value, s.expiry)
		}
	}
	// Each reply has its own error, since one node of a Cluster can fail alone.
	if _, err := pipeline.Exec(ctx); err != nil && !slices.ContainsFunc(replies, func(r redis.Cmder) bool { return r.Err() != nil }) {
		return nil, err
	}
	return replies, nil
}

// sameSlot groups what one command may name together: everything, except in a Cluster.
func sameSlot[T any](client redis.UniversalClient, items []T) iter.Seq[[]T] {
	if conn, ok := client.(*redisconn.Conn); ok {
		client = conn.UniversalClient
	}
	if _, sharded := client.(*redis.ClusterClient); sharded {
		return slices.Chunk(items, 1)
	}
	return slices.Chunk(items, max(1, len(items)))
}
