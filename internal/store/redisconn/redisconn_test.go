package redisconn

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/url"
	"reflect"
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

func TestEmbeddedServerExpiresKeysAndKeepsNoTraceOfThem(t *testing.T) {
	t.Parallel()
	conn := open(t, "")
	check(t, conn.Set(t.Context(), "lock", "1", 50*time.Millisecond).Err())
	db := reflect.ValueOf(conn.embedded.server.DB(0)).Elem()
	eventually(t, "the key is gone", func() error {
		conn.embedded.server.Lock()
		defer conn.embedded.server.Unlock()
		if keys, versions := db.FieldByName("keys").Len(), db.FieldByName("keyVersion").Len(); keys+versions > 0 {
			return fmt.Errorf("%d keys and %d versions are left", keys, versions)
		}
		return nil
	})
}

func TestEmbeddedServerNeedsItsPassword(t *testing.T) {
	t.Parallel()
	_, err := Open(t.Context(), "redis://"+open(t, "").embedded.server.Addr())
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
