package idgen

import (
	"errors"
	"sync"
	"testing"
	"time"

	"doorbuster/internal/store/redisconn"
	"doorbuster/internal/testing/testenv"
)

// onBothServers runs a test on the embedded server and on a real one.
func onBothServers(t *testing.T, test func(*testing.T, *redisconn.Conn)) {
	urls := map[string]func(testing.TB) string{"embedded": func(testing.TB) string { return "" }, "real": testenv.Redis}
	for name, url := range urls {
		t.Run(name, func(t *testing.T) {
			conn, err := redisconn.Open(t.Context(), url(t))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = conn.Close() }()
			test(t, conn)
		})
	}
}

func at(t *testing.T, text string) time.Time {
	t.Helper()
	instant, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		t.Fatal(err)
	}
	return instant
}

func take(t *testing.T, generator Generator, n int) []int64 {
	t.Helper()
	ids, err := generator.Take(t.Context(), n)
	if err != nil || len(ids) != n {
		t.Fatalf("Take(%d) gave %d IDs and the error %v", n, len(ids), err)
	}
	return ids
}

// crowd has 300 goroutines take 100 IDs each, in calls of 1 to 10, spread over the generators.
func crowd(t *testing.T, generators ...Generator) {
	const goroutines, each = 300, 100
	// A call that queues behind 299 others on a loaded machine can time out, which is not under test here.
	const failuresAllowed = 20
	taken := make([][]int64, goroutines)
	var group sync.WaitGroup
	for g := range goroutines {
		group.Go(func() {
			for failures := 0; len(taken[g]) < each; {
				generator := generators[g%len(generators)]
				ids, err := generator.Take(t.Context(), min(1+g%10, each-len(taken[g])))
				if _, isRedis := generator.(*Redis); isRedis && err == nil && ids[0]&maxCounter >= upperHalf {
					ids, err = nil, errors.New("the call timed out, and the server counted for itself")
				}
				if err != nil {
					if failures++; failures > failuresAllowed {
						t.Error(err)
						return
					}
				}
				taken[g] = append(taken[g], ids...)
			}
		})
	}
	group.Wait()

	distinct := map[int64]bool{}
	for g, ids := range taken {
		previous := int64(0)
		for _, id := range ids {
			if id <= previous {
				t.Fatalf("goroutine %d got %d after %d", g, id, previous)
			}
			previous, distinct[id] = id, true
		}
	}
	if len(distinct) != goroutines*each {
		t.Errorf("%d distinct IDs, want %d", len(distinct), goroutines*each)
	}
}

func TestCountsOutOfRangeAreRefused(t *testing.T) {
	for _, generator := range []Generator{NewRedis(nil, "order", time.Now), snowflake(t, 1, time.Now)} {
		take(t, generator, 0)
		for _, n := range []int{-1, MaxTake + 1} {
			if _, err := generator.Take(t.Context(), n); err == nil {
				t.Errorf("%T took %d IDs", generator, n)
			}
		}
	}
}

func TestOnlyPositiveNumbersDecode(t *testing.T) {
	for _, id := range []int64{0, -1} {
		_, redisErr := DecodeRedis(id)
		_, snowflakeErr := DecodeSnowflake(id)
		if redisErr == nil || snowflakeErr == nil {
			t.Errorf("decoding %d gave %v and %v, want two errors", id, redisErr, snowflakeErr)
		}
	}
}
