// Package redisconn connects to Redis (single, Sentinel or Cluster), or starts an embedded one.
package redisconn

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	// CallTimeout bounds a command or a pipeline, from waiting for a connection to reading the reply.
	// Blocking commands such as BLPOP therefore do not work; subscriptions do.
	CallTimeout = time.Second

	// startTimeout is how long Open waits for a Redis that may be starting too.
	startTimeout       = 5 * time.Second
	startRetryInterval = 100 * time.Millisecond

	// connectTimeout bounds making a connection, which goes on after its caller has given up. With Sentinel,
	// go-redis waits three times for a hung sentinel before it uses another, and given less time it never does.
	connectTimeout = 4 * CallTimeout

	// clusterRefreshInterval is how stale the map of slots may be. A hung master sends no redirect, so
	// this is what finds its successor.
	clusterRefreshInterval = time.Second

	defaultPoolSize = 64
)

// Conn is a pool of connections to Redis. It reconnects by itself after an outage.
//
// A command is not sent again after a broken connection, except in a Cluster, where go-redis cannot follow
// redirects without also doing that.
type Conn struct {
	redis.UniversalClient
	embedded *embedded
	breaker  breaker
}

// ErrNoAnswer marks a failure of Open that may be an outage: Redis has not refused the password or shown a bad
// certificate. A mistyped host or port looks the same.
var ErrNoAnswer = errors.New("no answer")

// Open connects to the Redis that the URL names and checks that it answers. An empty URL starts an embedded
// server that lives until Close. The forms are:
//
//	redis://[[user]:password@]host[:port][/db]
//	redis+sentinel://[[user]:password@]host[:port][,host[:port]...]/master[/db]
//	redis+cluster://[[user]:password@]host[:port][,host[:port]...]
//
// With rediss in place of redis, each uses TLS. The parameters are pool_size; for TLS ca_file, cert_file,
// key_file and server_name; for Sentinel sentinel_username and sentinel_password.
// A redis:// address that turns out to be a cluster is used as one. No error contains a password.
func Open(ctx context.Context, url string) (*Conn, error) {
	conn := &Conn{}
	var err error
	if url == "" {
		if conn.embedded, err = startEmbedded(); err != nil {
			return nil, fmt.Errorf("start the embedded Redis: %w", err)
		}
		url = conn.embedded.url
	}
	target, err := parseURL(url)
	if err != nil {
		conn.embedded.close()
		return nil, fmt.Errorf("the Redis URL is not valid: %w", err)
	}
	err = conn.connect(ctx, target)
	if err == nil && target.topology == single && conn.isCluster(ctx) {
		_ = conn.UniversalClient.Close()
		target.topology = cluster
		err = conn.connect(ctx, target)
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("connect to Redis at %s: %w", strings.Join(target.addrs, ","), err)
	}
	return conn, nil
}

// OpenAway is Open for a Redis that is down, and that Monitor will find when it returns. It cannot be asked whether
// it is a cluster, so sharded is what Sharded said when it last answered.
func OpenAway(url string, sharded bool) (*Conn, error) {
	target, err := parseURL(url)
	if err != nil {
		return nil, fmt.Errorf("the Redis URL is not valid: %w", err)
	}
	if sharded {
		target.topology = cluster
	}
	conn := &Conn{}
	conn.use(target)
	conn.breaker.away.Store(true)
	return conn, nil
}

func (c *Conn) use(t *target) {
	c.UniversalClient = t.newClient()
	c.AddHook(&c.breaker)
	c.AddHook(deadlineHook{})
}

func (c *Conn) connect(ctx context.Context, t *target) error {
	c.use(t)
	return c.awaitAnswer(ctx)
}

// isCluster asks for two keys of different slots. Hosted caches may hide INFO and CLUSTER, but not this refusal.
func (c *Conn) isCluster(ctx context.Context) bool {
	err := c.MGet(ctx, probeKey+":a", probeKey+":b").Err()
	return redis.HasErrorPrefix(err, "CROSSSLOT") || redis.HasErrorPrefix(err, "CLUSTERDOWN")
}

// Embedded reports whether the server runs inside this process.
func (c *Conn) Embedded() bool { return c.embedded != nil }

// Sharded reports whether the server is used as a cluster.
func (c *Conn) Sharded() bool {
	_, sharded := c.UniversalClient.(*redis.ClusterClient)
	return sharded
}

// Close closes the connections and stops the embedded server, if there is one.
func (c *Conn) Close() error {
	defer c.embedded.close()
	return c.UniversalClient.Close()
}

func (c *Conn) awaitAnswer(ctx context.Context) error {
	giveUp := time.Now().Add(startTimeout)
	for {
		err := c.Ping(ctx).Err()
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		if err == nil || untrusted || redis.IsAuthError(err) {
			return err
		} else if time.Now().After(giveUp) {
			return fmt.Errorf("%w: %w", ErrNoAnswer, err)
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(startRetryInterval):
		}
	}
}

func (t *target) newClient() redis.UniversalClient {
	options := &redis.UniversalOptions{
		Addrs:            t.addrs,
		DB:               t.db,
		Username:         t.username,
		Password:         t.password,
		MasterName:       t.master,
		SentinelUsername: t.sentinelUsername,
		SentinelPassword: t.sentinelPassword,
		TLSConfig:        t.tls,
		PoolSize:         t.poolSize,

		// A repeated SET NX would find its own lock and report it as someone else's.
		MaxRetries:            -1,
		ContextTimeoutEnabled: true,
		Dialer:                redis.NewDialer(&redis.Options{DialTimeout: CallTimeout, TLSConfig: t.tls}),
		DialerRetries:         1,
		DialTimeout:           connectTimeout,
		// Automatic pipelines ignore contexts, and have only these.
		ReadTimeout:  CallTimeout,
		WriteTimeout: CallTimeout,
		PoolTimeout:  CallTimeout / 2,

		// RESP3 looks for pushed messages around each reply, and nothing here uses them.
		Protocol:                 2,
		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
	switch t.topology {
	case sentinel:
		return redis.NewFailoverClient(options.Failover())
	case cluster:
		clusterOptions := options.Cluster()
		clusterOptions.ClusterStateReloadInterval = clusterRefreshInterval
		return redis.NewClusterClient(clusterOptions)
	default:
		return redis.NewClient(options.Simple())
	}
}

// deadlineHook applies CallTimeout. The client's own timeouts are for one step each, and they add up.
type deadlineHook struct{}

func (deadlineHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (deadlineHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return withDeadline(next)
}

func (deadlineHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return withDeadline(next)
}

func withDeadline[T any](next func(context.Context, T) error) func(context.Context, T) error {
	return func(ctx context.Context, commands T) error {
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= CallTimeout {
			return next(ctx, commands)
		}
		ctx, cancel := context.WithTimeout(ctx, CallTimeout)
		defer cancel()
		return next(ctx, commands)
	}
}
