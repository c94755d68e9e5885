// Package testenv starts private, real servers for tests, the benchmark and the fault run: PostgreSQL, Redis in
// its several shapes, and Doorbuster itself. Each listens on a free loopback port and lives in a temporary folder.
//
// The methods that stop and start a server are for one goroutine at a time; the rest are safe from any.
//
// The package imports no other part of Doorbuster, so that every package's tests can use it.
package testenv

import (
	"os"
	"strings"
	"testing"
)

const (
	// DatabaseURLVariable names a PostgreSQL server on which tests may create databases.
	// Without it, tests that need real servers are skipped.
	DatabaseURLVariable = "DOORBUSTER_TEST_DATABASE_URL"
	// BinaryVariable names a built doorbuster binary, which spares tests from building one.
	BinaryVariable = "DOORBUSTER_TEST_BINARY"
)

// RequireServers skips the test unless this run has real servers.
func RequireServers(t testing.TB) {
	t.Helper()
	if os.Getenv(DatabaseURLVariable) == "" {
		t.Skipf("needs PostgreSQL and Redis: run scripts/test, or set %s", DatabaseURLVariable)
	}
}

// Patient ends each URL from Postgres. Without it, a test that is short of processor time is taken for a frozen server.
const Patient = "idle_in_transaction_session_timeout=60s"

// Postgres returns the URL of a new, empty database on the shared server, and drops it when the test ends.
func Postgres(t testing.TB) string {
	t.Helper()
	RequireServers(t)
	server := os.Getenv(DatabaseURLVariable)
	name, url, err := createDatabase(server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := execute(server, "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Errorf("drop the test database: %v", err)
		}
	})
	if strings.Contains(url, "?") {
		return url + "&" + Patient
	}
	return url + "?" + Patient
}

// Redis returns the URL of a private redis-server that stops when the test ends.
func Redis(t testing.TB) string {
	t.Helper()
	RequireServers(t)
	server, err := StartRedis(RedisOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server.URL()
}

// Binary returns the path of the doorbuster binary, as BuildBinary does, or fails the test.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := BuildBinary()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Serve starts the real binary with these arguments and kills it when the test ends.
// If the test has failed, the end of the server's output is logged.
func Serve(t testing.TB, args ...string) *Process {
	t.Helper()
	process, err := StartProcess(ProcessOptions{Args: args})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("output of %s:\n%s", process.URL(), tail(process.LogPath()))
		}
		process.Close()
	})
	return process
}
