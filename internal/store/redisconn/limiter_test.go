package redisconn

import (
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"doorbuster/internal/testing/testenv"
)

func TestLimiter(t *testing.T) {
	t.Parallel()
	urls := map[string]func(testing.TB) string{"embedded": func(testing.TB) string { return "" }, "real": testenv.Redis}
	for name, url := range urls {
		t.Run(name, func(t *testing.T) {
			conn := open(t, url(t))
			limiterCountsAcrossServers(t, conn)
			limiterChecksAndForgives(t, NewLimiter(conn))
			limiterWindowEndsDespiteRefusedAttempts(t, NewLimiter(conn))
		})
	}
}

func TestLimiterCountsByItselfWithoutRedis(t *testing.T) {
	t.Parallel()
	conn := open(t, "")
	conn.breaker.away.Store(true)
	limiterChecksAndForgives(t, NewLimiter(conn))
	limiterWindowEndsDespiteRefusedAttempts(t, NewLimiter(conn))
}

func TestLocalCountsAreBoundedAndForgetNobody(t *testing.T) {
	counts, now := NewLimiter(nil).local, time.Now()
	for i := range maxLocalCounts {
		counts.add(strconv.Itoa(i), 1, time.Minute, now)
	}
	if _, _, ok := counts.add("new", 1, time.Minute, now); ok {
		t.Error("a key was taken past the bound")
	}
	if count, _, _ := counts.add("0", 1, time.Minute, now); count != 2 {
		t.Errorf("the oldest key counts %d, want 2", count)
	}
	if _, _, ok := counts.add("new", 1, time.Minute, now.Add(time.Minute)); !ok {
		t.Error("ended windows left no room")
	}
}

func limiterCountsAcrossServers(t *testing.T, conn *Conn) {
	var allowed atomic.Int64
	var group sync.WaitGroup
	for range 4 {
		limiter := NewLimiter(conn)
		group.Go(func() {
			for range 10 {
				verdict, err := limiter.Allow(t.Context(), "crowd", 7, time.Hour)
				if err != nil {
					t.Error(err)
				}
				if verdict.Allowed {
					allowed.Add(1)
				}
			}
		})
	}
	group.Wait()
	if allowed.Load() != 7 {
		t.Errorf("%d attempts were allowed, want 7", allowed.Load())
	}
}

func limiterChecksAndForgives(t *testing.T, limiter *Limiter) {
	ctx := t.Context()
	want := func(allowed bool) func(Verdict, error) {
		return func(verdict Verdict, err error) {
			t.Helper()
			check(t, err)
			waits := verdict.RetryAfter > 50*time.Minute && verdict.RetryAfter <= time.Hour
			if verdict.Allowed != allowed || waits == allowed {
				t.Fatalf("got %+v, want allowed to be %t", verdict, allowed)
			}
		}
	}
	check(t, limiter.Forgive(ctx, "kim")) // Earns no credit.
	want(true)(limiter.Check(ctx, "kim", 1))
	want(true)(limiter.Allow(ctx, "kim", 1, time.Hour))
	want(false)(limiter.Check(ctx, "kim", 1))
	want(true)(limiter.Check(ctx, "lee", 1))
	check(t, limiter.Forgive(ctx, "kim"))
	want(true)(limiter.Allow(ctx, "kim", 1, time.Hour))
	want(false)(limiter.Allow(ctx, "kim", 1, time.Hour))
}

func limiterWindowEndsDespiteRefusedAttempts(t *testing.T, limiter *Limiter) {
	attempt := func() error {
		verdict, err := limiter.Allow(t.Context(), "eager", 1, 300*time.Millisecond)
		if err == nil && !verdict.Allowed {
			return errors.New("refused")
		}
		return err
	}
	check(t, attempt())
	eventually(t, "a new window", attempt)
}
