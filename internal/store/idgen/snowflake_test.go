package idgen

import (
	"context"
	"errors"
	"testing"
	"time"
)

func snowflake(t *testing.T, worker int, now func() time.Time) *Snowflake {
	t.Helper()
	generator, err := NewSnowflake(worker, now)
	if err != nil {
		t.Fatal(err)
	}
	return generator
}

// readings is a clock that gives these milliseconds after start in turn, and then stays at the last.
func readings(start time.Time, millis ...int) func() time.Time {
	return func() time.Time {
		now := start.Add(time.Duration(millis[0]) * time.Millisecond)
		if len(millis) > 1 {
			millis = millis[1:]
		}
		return now
	}
}

func wantParts(t *testing.T, id int64, want SnowflakeID) {
	t.Helper()
	if got, err := DecodeSnowflake(id); err != nil || got != want {
		t.Errorf("%d holds %+v (%v), want %+v", id, got, err, want)
	}
}

func TestSnowflakeIDsAreDistinctAndRiseInACrowd(t *testing.T) {
	now := steadyClock(at(t, "2026-06-01T23:59:59.999Z"))
	crowd(t, snowflake(t, 0, now), snowflake(t, MaxWorker, now))
}

func TestSnowflakeLayoutInAnyTimeZone(t *testing.T) {
	for _, clock := range []string{"2023-01-01T00:00:01Z", "2023-01-01T08:00:01+08:00"} {
		id := take(t, snowflake(t, 3<<5|7, fixedClock(at(t, clock))), 3)[2]
		if want := int64(1000<<22 | 3<<17 | 7<<12 | 2); id != want {
			t.Errorf("at %s got %d, want %d", clock, id, want)
		}
		if parts, _ := DecodeSnowflake(id); parts.DataCentre() != 3 || parts.Machine() != 7 {
			t.Errorf("decoded data centre %d and machine %d", parts.DataCentre(), parts.Machine())
		}
	}
}

func TestSnowflakeWaitsWhenAMillisecondIsUsedUp(t *testing.T) {
	start := at(t, "2026-06-01T23:59:59.999Z")
	ids := take(t, snowflake(t, 1, readings(start, 0, 0, 0, 1)), 4097)
	wantParts(t, ids[4095], SnowflakeID{Time: start, Worker: 1, Sequence: 4095})
	wantParts(t, ids[4096], SnowflakeID{Time: at(t, "2026-06-02T00:00:00Z"), Worker: 1})
}

func TestSnowflakeWaitsOutASmallRollback(t *testing.T) {
	start := at(t, "2026-06-01T12:00:00Z")
	generator := snowflake(t, 1, readings(start, 0, -5, -1, 0))
	take(t, generator, 1)
	wantParts(t, take(t, generator, 1)[0], SnowflakeID{Time: start, Worker: 1, Sequence: 1})
}

func TestSnowflakeRefusesALargeRollbackUntilTheClockIsBack(t *testing.T) {
	start := at(t, "2026-06-01T12:00:00Z")
	generator := snowflake(t, 1, readings(start, 0, -6, 0))
	take(t, generator, 1)
	if ids, err := generator.Take(t.Context(), 1); ids != nil || !errors.Is(err, ErrClockWentBack) {
		t.Fatalf("got %v, %v", ids, err)
	}
	wantParts(t, take(t, generator, 1)[0], SnowflakeID{Time: start, Worker: 1, Sequence: 1})
}

func TestSnowflakeStopsWaitingWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	ids, err := snowflake(t, 1, fixedClock(at(t, "2026-06-01T12:00:00Z"))).Take(ctx, 4097)
	if ids != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d IDs and %v", len(ids), err)
	}
}

func TestSnowflakeRefusesWhatItsBitsCannotHold(t *testing.T) {
	for _, worker := range []int{-1, 1024} {
		if _, err := NewSnowflake(worker, time.Now); err == nil {
			t.Errorf("worker %d was accepted", worker)
		}
	}
	for _, clock := range []string{"2022-12-31T23:59:59Z", "2023-01-01T00:00:00Z", "2093-01-01T00:00:00Z"} {
		if _, err := snowflake(t, 0, fixedClock(at(t, clock))).Take(t.Context(), 1); !errors.Is(err, ErrClockOutOfRange) {
			t.Errorf("at %s: %v", clock, err)
		}
	}
}
