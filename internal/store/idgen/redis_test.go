package idgen

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"doorbuster/internal/store/redisconn"
	"doorbuster/internal/testing/testenv"
)

// steadyClock runs at the real pace from a fixed start, whatever the machine's date is.
func steadyClock(start time.Time) func() time.Time {
	origin := time.Now()
	return func() time.Time { return start.Add(time.Since(origin)) }
}

func fixedClock(instant time.Time) func() time.Time { return func() time.Time { return instant } }

func wantCounter(t *testing.T, conn *redisconn.Conn, key, want string) {
	t.Helper()
	if got, err := conn.Get(t.Context(), key).Result(); got != want {
		t.Errorf("%s is %q (%v), want %s", key, got, err, want)
	}
}

func TestRedisIDsAreDistinctAndRiseInACrowd(t *testing.T) {
	onBothServers(t, func(t *testing.T, conn *redisconn.Conn) {
		now := steadyClock(at(t, "2026-06-01T23:59:59.9Z"))
		crowd(t, NewRedis(conn, "order", now), NewRedis(conn, "order", now))
	})
}

func TestRedisCounterStartsAgainAtMidnightUTC(t *testing.T) {
	onBothServers(t, func(t *testing.T, conn *redisconn.Conn) {
		now := at(t, "2026-01-01T23:59:59.999Z")
		generator := NewRedis(conn, "order", func() time.Time { return now })
		ids := take(t, generator, 2)
		now = now.Add(time.Millisecond)
		ids = append(ids, take(t, generator, 1)...)

		if want := []int64{86399<<32 | 1, 86399<<32 | 2, 86400<<32 | 1}; !slices.Equal(ids, want) {
			t.Errorf("got %v, want %v", ids, want)
		}
		wantCounter(t, conn, "icr:order:2026:01:01", "2")
		wantCounter(t, conn, "icr:order:2026:01:02", "1")
		if ttl := conn.TTL(t.Context(), "icr:order:2026:01:02").Val(); ttl < 47*time.Hour || ttl > 48*time.Hour {
			t.Errorf("the counter expires in %s, want two days", ttl)
		}
		if got, err := DecodeRedis(ids[2]); err != nil || got != (RedisID{Time: now, Counter: 1}) {
			t.Errorf("decoded %v, %v", got, err)
		}
	})
}

func TestRedisIDsIgnoreTheHostTimeZone(t *testing.T) {
	onBothServers(t, func(t *testing.T, conn *redisconn.Conn) {
		instant := at(t, "2026-03-01T17:00:00Z") // Already 2 March in UTC+8.
		inUTC := take(t, NewRedis(conn, "order", fixedClock(instant)), 1)[0]
		inShanghai := take(t, NewRedis(conn, "order", fixedClock(instant.In(time.FixedZone("UTC+8", 8*3600)))), 1)[0]
		if inShanghai != inUTC+1 {
			t.Errorf("got %d in UTC, then %d in UTC+8", inUTC, inShanghai)
		}
		wantCounter(t, conn, "icr:order:2026:03:01", "2")
	})
}

func TestRedisPrefixesCountApart(t *testing.T) {
	onBothServers(t, func(t *testing.T, conn *redisconn.Conn) {
		now := fixedClock(at(t, "2026-03-01T00:00:00Z"))
		take(t, NewRedis(conn, "order", now), 5)
		take(t, NewRedis(conn, "entry", now), 2)
		wantCounter(t, conn, "icr:order:2026:03:01", "5")
		wantCounter(t, conn, "icr:entry:2026:03:01", "2")
	})
}

func TestRedisCounterNeverSpillsIntoTheSeconds(t *testing.T) {
	onBothServers(t, func(t *testing.T, conn *redisconn.Conn) {
		generator := NewRedis(conn, "order", fixedClock(at(t, "2026-01-01T00:00:00Z")))
		set := func(value int64) {
			if err := conn.Set(t.Context(), "icr:order:2026:01:01", value, 0).Err(); err != nil {
				t.Fatal(err)
			}
		}
		set(math.MaxUint32 - 1)
		if id := take(t, generator, 1)[0]; id != math.MaxUint32 {
			t.Errorf("the day's last ID is %d", id)
		}
		for _, counter := range []int64{math.MaxUint32, math.MaxUint32 - 1, -1} {
			set(counter)
			if ids, err := generator.Take(t.Context(), 2); ids != nil || !errors.Is(err, ErrCounterOverflow) {
				t.Errorf("from %d got %v, %v", counter, ids, err)
			}
		}
	})
}

func TestRedisIDsSurviveAClockRollback(t *testing.T) {
	onBothServers(t, func(t *testing.T, conn *redisconn.Conn) {
		seen := map[int64]bool{}
		for _, clock := range []string{"01T23:59:59", "02T00:00:00", "01T23:59:59", "02T00:00:00"} {
			seen[take(t, NewRedis(conn, "order", fixedClock(at(t, "2026-03-"+clock+"Z"))), 1)[0]] = true
		}
		if len(seen) != 4 {
			t.Errorf("got %v, want four distinct IDs", seen)
		}
	})
}

func TestRedisRefusesAClockOutOfRange(t *testing.T) {
	for _, clock := range []string{"2025-12-31T23:59:59.999Z", "2094-01-19T03:14:08Z"} {
		if _, err := NewRedis(nil, "order", fixedClock(at(t, clock))).Take(t.Context(), 1); !errors.Is(err, ErrClockOutOfRange) {
			t.Errorf("at %s: %v", clock, err)
		}
	}
}

func TestRedisBatchIsOneIncrement(t *testing.T) {
	conn, err := redisconn.Open(t.Context(), testenv.Redis(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	take(t, NewRedis(conn, "order", fixedClock(at(t, "2026-03-01T00:00:00Z"))), 500)
	if stats := conn.Info(t.Context(), "commandstats").Val(); !strings.Contains(stats, "cmdstat_incrby:calls=1,") {
		t.Errorf("want one INCRBY in:\n%s", stats)
	}
}

func TestWithoutRedisIDsStayInTheCountersUpperHalf(t *testing.T) {
	conn, err := redisconn.Open(t.Context(), "")
	if err != nil || conn.Close() != nil {
		t.Fatal("cannot make a closed connection", err)
	}
	generator := NewRedis(conn, "order", fixedClock(at(t, "2026-01-01T00:00:00Z")))
	generator.localLast = maxCounter - 3
	if ids := take(t, generator, 3); ids[2] != maxCounter {
		t.Errorf("got %v, want the counter's last three", ids)
	}
	if ids := take(t, generator, 2); ids[0] != upperHalf+1 || ids[1] != upperHalf+2 {
		t.Errorf("got %v, want the first of the upper half", ids)
	}
}
