package idgen

import (
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	// MaxWorker is the highest Snowflake worker number; the lowest is 0.
	MaxWorker = 1<<workerBits - 1
	// MaxClockRollback is the largest step back that Snowflake waits out. A larger one is an error.
	MaxClockRollback = 5 * time.Millisecond

	snowflakeEpochMillis = 1672531200000 // 2023-01-01 UTC
	workerBits           = 10
	machineBits          = 5
	sequenceBits         = 12
	maxSequence          = 1<<sequenceBits - 1
	maxMillis            = 1<<41 - 1

	clockPollInterval = 100 * time.Microsecond
)

// Snowflake makes IDs from 41 bits of milliseconds, 10 of worker and 12 of sequence, without any I/O.
// Each process needs a worker number of its own.
type Snowflake struct {
	worker int64
	now    func() time.Time

	mu     sync.Mutex
	millis int64 // of the latest ID
	used   int64 // sequence numbers handed out in that millisecond
}

// NewSnowflake returns a generator for one worker, from 0 to MaxWorker.
func NewSnowflake(worker int, now func() time.Time) (*Snowflake, error) {
	if worker < 0 || worker > MaxWorker {
		return nil, fmt.Errorf("the worker ID is %d, but must be from 0 to %d", worker, MaxWorker)
	}
	return &Snowflake{worker: int64(worker), now: now}, nil
}

// Take waits when a millisecond's 4,096 IDs are used up, and when the clock has stepped back a little.
func (s *Snowflake) Take(ctx context.Context, n int) ([]int64, error) {
	if err := checkCount(n); err != nil || n == 0 {
		return nil, err
	}
	ids := make([]int64, 0, n)
	for {
		var err error
		if ids, err = s.fill(ids); err != nil || len(ids) == n {
			return ids, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("wait for the next millisecond: %w", ctx.Err())
		case <-time.After(clockPollInterval):
		}
	}
}

// fill appends, up to the slice's capacity, the IDs that the present millisecond has left.
func (s *Snowflake) fill(ids []int64) ([]int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	now := s.now() // Under the lock, or a slow caller's reading would look like a rollback.
	millis := now.UnixMilli() - snowflakeEpochMillis
	behind := time.Duration(s.millis-millis) * time.Millisecond
	switch {
	case millis <= 0 || millis > maxMillis: // Millisecond 0 could give the ID 0.
		return nil, fmt.Errorf("%w: it reads %s", ErrClockOutOfRange, now.UTC().Format(time.RFC3339))
	case behind > MaxClockRollback:
		return nil, fmt.Errorf("%w by %s", ErrClockWentBack, behind)
	case behind > 0:
		return ids, nil
	case behind < 0:
		s.millis, s.used = millis, 0
	}
	for ; len(ids) < cap(ids) && s.used <= maxSequence; s.used++ {
		ids = append(ids, millis<<(workerBits+sequenceBits)|s.worker<<sequenceBits|s.used)
	}
	return ids, nil
}

// SnowflakeID is what an ID from the Snowflake generator holds.
type SnowflakeID struct {
	Time     time.Time // UTC, to the millisecond
	Worker   int
	Sequence int
}

// DataCentre is the worker's upper five bits, for those who number their workers that way.
func (s SnowflakeID) DataCentre() int { return s.Worker >> machineBits }

// Machine is the worker's lower five bits.
func (s SnowflakeID) Machine() int { return s.Worker & (1<<machineBits - 1) }

// DecodeSnowflake takes apart an ID from the Snowflake generator.
func DecodeSnowflake(id int64) (SnowflakeID, error) {
	if err := checkID(id); err != nil {
		return SnowflakeID{}, err
	}
	return SnowflakeID{
		Time:     time.UnixMilli(snowflakeEpochMillis + id>>(workerBits+sequenceBits)).UTC(),
		Worker:   int(id >> sequenceBits & MaxWorker),
		Sequence: int(id & maxSequence),
	}, nil
}
