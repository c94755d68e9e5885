package testenv

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPostgresKeepsCommitsThroughAnImmediateStop(t *testing.T) {
	RequireServers(t)
	t.Parallel()
	server, err := StartPostgres(PostgresOptions{})
	check(t, err)
	defer server.Close()
	url, err := server.NewDatabase()
	check(t, err)
	check(t, execute(url, "CREATE TABLE kept (id int)"))

	check(t, server.StopImmediate())
	if execute(url, "SELECT 1") == nil {
		t.Fatal("a stopped server answered")
	}
	check(t, server.Start())
	check(t, execute(url, "SELECT id FROM kept"))

	server.Close()
	if _, err := os.Stat(server.program.dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the folder after Close: %v, want it gone", err)
	}
}

func TestEachTestDatabaseIsEmpty(t *testing.T) {
	t.Parallel()
	for range 2 {
		check(t, execute(Postgres(t), "CREATE TABLE once (id int)"))
	}
}

func TestRedisComesBackEmpty(t *testing.T) {
	RequireServers(t)
	t.Parallel()
	server, err := StartRedis(RedisOptions{})
	check(t, err)
	defer server.Close()
	_, err = server.Do("SET", "key", "value")
	check(t, err)
	check(t, server.Freeze())
	check(t, server.Stop())
	check(t, server.Start())
	if _, err := server.Do("GET", "key"); !errors.Is(err, redis.Nil) {
		t.Errorf("GET after a restart: %v, want no value", err)
	}
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	RequireServers(t)
	t.Parallel()
	_, err := StartRedis(RedisOptions{Settings: map[string]string{"no-such-directive": "1"}})
	if err == nil || !strings.Contains(err.Error(), "no-such-directive") {
		t.Errorf("got %v, want the server's own complaint", err)
	}
}
