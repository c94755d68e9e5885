package redisconn

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/internal/platform/periodic"
)

const (
	// probeInterval and CallTimeout together are how long an outage can go unnoticed.
	probeInterval = 250 * time.Millisecond
	// probeKey is under the locks' prefix, which an ACL that limits keys must allow anyway.
	probeKey = "lock:probe"
)

// ErrAway is the result of every command while Redis is known not to work. Such a command is not sent.
var ErrAway = errors.New("redis is away")

// Available reports whether Redis worked when Monitor last tried it.
func (c *Conn) Available() bool { return !c.breaker.away.Load() }

// Monitor probes Redis until ctx ends. While the probes fail, commands fail at once, so that their callers can do
// without Redis instead of each waiting for a timeout.
func (c *Conn) Monitor(ctx context.Context, log *slog.Logger) {
	if c.Embedded() {
		return
	}
	periodic.Job{Every: probeInterval, Pass: func(ctx context.Context) error {
		err := c.probe(context.WithValue(ctx, probing{}, true))
		if ctx.Err() != nil {
			return nil
		}
		switch wasAway := c.breaker.away.Swap(err != nil); {
		case err != nil && !wasAway:
			log.WarnContext(ctx, "Redis is away; carrying on with the database alone", "error", err)
		case err == nil && wasAway:
			log.InfoContext(ctx, "Redis is back")
		}
		return nil
	}}.Run(ctx)
	c.breaker.away.Store(false) // Nothing would notice its return.
}

// probe writes, because a Redis that is full or has become a replica still answers a ping.
func (c *Conn) probe(ctx context.Context) error {
	if err := c.Set(ctx, probeKey, 1, time.Second).Err(); err != nil {
		return err
	}
	cluster, sharded := c.UniversalClient.(*redis.ClusterClient)
	if !sharded {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return node.Ping(ctx).Err() })
}

// probing marks the context of a probe, which the breaker lets through.
type probing struct{}

// breaker is the hook that fails commands while Redis is away.
type breaker struct{ away atomic.Bool }

func (b *breaker) blocks(ctx context.Context) bool {
	return b.away.Load() && ctx.Value(probing{}) == nil
}

func (*breaker) DialHook(next redis.DialHook) redis.DialHook { return next }

func (b *breaker) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		if b.blocks(ctx) {
			return ErrAway
		}
		return next(ctx, command)
	}
}

func (b *breaker) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if b.blocks(ctx) {
			for _, command := range commands {
				command.SetErr(ErrAway)
			}
			return ErrAway
		}
		return next(ctx, commands)
	}
}
