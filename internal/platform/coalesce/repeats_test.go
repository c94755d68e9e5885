package coalesce

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRepeatsShareTheNextReadAndNeverOneThatHasBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var repeats Repeats[string, int64]
		var reads atomic.Int64
		read := func() int64 {
			defer time.Sleep(maxRoundWait / 2)
			return reads.Add(1)
		}
		var callers sync.WaitGroup
		ask := func(key string, wantRead int64, wantCallers int) {
			callers.Go(func() {
				value, count := repeats.Do(key, read)
				assert.Equal(t, wantRead, value)
				assert.Equal(t, wantCallers, count)
			})
			synctest.Wait()
		}
		ask("sale", 1, 1)
		ask("another", 2, 1)
		for range 10 {
			ask("sale", 3, 10)
		}
		callers.Wait()
		assert.Empty(t, repeats.latest)
	})
}

func TestAHungReadDoesNotHoldUpTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var repeats Repeats[string, int]
		hung := make(chan int)
		go repeats.Do("sale", func() int { return <-hung })
		synctest.Wait()
		value, _ := repeats.Do("sale", func() int { return 2 })
		assert.Equal(t, 2, value)
		close(hung)
	})
}
