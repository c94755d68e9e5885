package redisconn

import (
	"bytes"
	"log/slog"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/internal/testing/testenv"
)

// Every character that means something in a URL.
const awkwardPassword = "s3cret:/?#@% ,&"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string) *Conn {
	t.Helper()
	conn, err := Open(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func startRedis(t *testing.T, options testenv.RedisOptions) *testenv.RedisServer {
	t.Helper()
	testenv.RequireServers(t)
	server, err := testenv.StartRedis(options)
	check(t, err)
	t.Cleanup(server.Close)
	return server
}

// eventually has a limit far above the promised times, which a loaded machine could not keep.
func eventually(t *testing.T, what string, condition func() error) {
	t.Helper()
	start := time.Now()
	for err := condition(); err != nil; err = condition() {
		if time.Since(start) > time.Minute {
			t.Fatalf("%s: %v", what, err)
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Logf("%s after %s", what, time.Since(start).Round(time.Millisecond))
}

func TestEmbeddedServerKeepsLiveKeysWhenItsStoreIsReplaced(t *testing.T) {
	t.Parallel()
	conn, ctx := open(t, ""), t.Context()
	store := func() any {
		conn.embedded.mu.RLock()
		defer conn.embedded.mu.RUnlock()
		return conn.embedded.store
	}
	check(t, conn.Set(ctx, "lock", "1", time.Hour).Err())
	check(t, conn.Set(ctx, "brief", "1", 50*time.Millisecond).Err())
	var sent int64
	for first := store(); store() == first; {
		if sent > 100*commandsPerStore {
			t.Fatal("the store was never replaced")
		}
		pipeline := conn.Pipeline()
		for range 200 {
			pipeline.Incr(ctx, "count")
			sent++
		}
		_, err := pipeline.Exec(ctx)
		check(t, err)
	}
	if count, ttl := conn.Incr(ctx, "count").Val(), conn.TTL(ctx, "lock").Val(); count != sent+1 || ttl < time.Minute {
		t.Errorf("the count is %d of %d, and the lock lasts %s", count, sent+1, ttl)
	}
	if conn.Exists(ctx, "brief").Val() != 0 {
		t.Error("a key outlived its expiry")
	}
	limiterCountsAcrossServers(t, conn)
}

func TestEmbeddedServerNeedsItsPassword(t *testing.T) {
	t.Parallel()
	_, err := Open(t.Context(), "redis://"+open(t, "").embedded.listener.Addr().String())
	if !redis.IsAuthError(err) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestAWrongPasswordIsNamedButNotShown(t *testing.T) {
	t.Parallel()
	server := startRedis(t, testenv.RedisOptions{Password: awkwardPassword})
	open(t, server.URL())
	_, err := Open(t.Context(), "redis://:hunter2@"+server.Addr())
	if !redis.IsAuthError(err) || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), server.Addr()) {
		t.Errorf("got %v", err)
	}
}

func TestTLSChecksTheCertificate(t *testing.T) {
	t.Parallel()
	server := startRedis(t, testenv.RedisOptions{TLS: true})
	check(t, open(t, server.URL()).Set(t.Context(), "key", "value", 0).Err())
	for _, untrusted := range []string{"rediss://" + server.Addr(), server.URL() + "&server_name=other.example"} {
		if _, err := Open(t.Context(), untrusted); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Errorf("%s: got %v, want a certificate error", untrusted, err)
		}
	}
}

func TestTLSPresentsAClientCertificate(t *testing.T) {
	t.Parallel()
	server := startRedis(t, testenv.RedisOptions{TLS: true})
	_, err := server.Do("CONFIG", "SET", "tls-auth-clients", "yes")
	check(t, err)
	keyFile := strings.TrimSuffix(server.CAFile(), "cert.pem") + "key.pem"
	open(t, server.URL()+"&"+url.Values{"cert_file": {server.CAFile()}, "key_file": {keyFile}}.Encode())
}

func TestClientLogIsRateLimited(t *testing.T) {
	var output bytes.Buffer
	logger := newClientLogger(func() *slog.Logger { return slog.New(slog.NewTextHandler(&output, nil)) })
	logger.limiter.SetLimit(0) // No refill, however slowly the loop runs.
	for i := range 100 {
		logger.Printf(t.Context(), "failure %d", i)
	}
	if lines := strings.Count(output.String(), "\n"); lines != logBurstLines || logger.dropped.Load() != 100-logBurstLines {
		t.Errorf("%d lines written and %d dropped", lines, logger.dropped.Load())
	}
}
