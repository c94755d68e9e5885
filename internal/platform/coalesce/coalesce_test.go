package coalesce

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestCallersShareBoundedBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		squares := New(Limits{Size: 4, Timeout: time.Minute}, func(_ context.Context, in []int) (out []int, _ error) {
			sizes = append(sizes, len(in))
			time.Sleep(time.Second)
			for _, n := range in {
				out = append(out, n*n)
			}
			return out, nil
		})
		var callers sync.WaitGroup
		for n := range 7 {
			callers.Go(func() {
				square, err := squares.Do(n)
				assert.NoError(t, err)
				assert.Equal(t, n*n, square)
			})
			synctest.Wait()
		}
		callers.Wait()
		assert.Equal(t, []int{1, 4, 2}, sizes)
	})
}

func TestWaitingBehindAHungBatchCountsTowardsTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung := New(Limits{Size: 1, Timeout: time.Second}, func(ctx context.Context, _ []int) ([]int, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})
		began := time.Now()
		var callers sync.WaitGroup
		for n := range 3 {
			callers.Go(func() {
				_, err := hung.Do(n)
				assert.ErrorIs(t, err, context.DeadlineExceeded)
			})
		}
		callers.Wait()
		assert.Equal(t, time.Second, time.Since(began))
	})
}

func TestByKeyAsksOnceForEachKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		names := ByKey(Limits{Size: 10, Timeout: time.Second, Linger: time.Millisecond}, func(_ context.Context, keys []int) (map[int]string, error) {
			assert.ElementsMatch(t, []int{1, 2}, keys)
			return map[int]string{1: "one"}, nil
		})
		var callers sync.WaitGroup
		for _, key := range []int{1, 2, 1} {
			callers.Go(func() {
				name, err := names.Do(key)
				assert.NoError(t, err)
				assert.Equal(t, key == 1, name == "one")
			})
		}
		callers.Wait()
		time.Sleep(time.Second)
	})
}

func TestAPanicFailsOnlyItsBatch(t *testing.T) {
	inverse := New(Limits{Size: 1, Timeout: time.Minute}, func(_ context.Context, in []int) ([]int, error) { return []int{1 / in[0]}, nil })
	_, err := inverse.Do(0)
	assert.ErrorContains(t, err, "divide by zero")
	one, err := inverse.Do(1)
	assert.NoError(t, err)
	assert.Equal(t, 1, one)
}
