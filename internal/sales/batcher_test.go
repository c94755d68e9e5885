package sales

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
)

// desk is a batcher whose commits wait until a test lets them end. Time in these tests is synctest's.
type desk struct {
	*batcher
	batches chan *batch
	ends    chan error
	callers sync.WaitGroup
	answers atomic.Int64
}

func withDesk(t *testing.T, test func(t *testing.T, d *desk)) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{batches: make(chan *batch, 100), ends: make(chan error)}
		d.batcher = newBatcher(func(ctx context.Context, b *batch) error {
			for _, j := range b.jobs {
				j.result = nil
			}
			d.batches <- b
			select {
			case err := <-d.ends:
				return err
			case <-ctx.Done():
				return domain.Outage(ctx.Err())
			}
		})
		test(t, d)
		close(d.ends)
		d.callers.Wait()
		assert.Empty(t, d.lanes, "idle vouchers cost nothing")
		assert.Zero(t, d.unanswered)
	})
}

func (d *desk) send(voucherID int64, urgent bool) *job {
	j := &job{voucherID: voucherID, urgent: urgent, arrived: time.Now()}
	d.callers.Go(func() {
		_ = d.submit(j, nil)
		d.answers.Add(1)
	})
	synctest.Wait()
	return j
}

func (d *desk) end(err error) {
	d.ends <- err
	synctest.Wait()
}

func TestABatchIsWhatQueuedDuringTheLastWithStaffFirst(t *testing.T) {
	withDesk(t, func(t *testing.T, d *desk) {
		began := time.Now()
		lone := d.send(1, false)
		assert.Equal(t, []*job{lone}, (<-d.batches).jobs)
		assert.Equal(t, began, time.Now(), "a lone buyer does not wait")

		first, second, staff := d.send(1, false), d.send(1, false), d.send(1, true)
		failure := errors.New("the first batch fails")
		d.end(failure)
		jobs := (<-d.batches).jobs
		assert.True(t, len(jobs) == 3 && jobs[0] == staff && jobs[1] == first && jobs[2] == second)
		d.end(nil)
		assert.Equal(t, []error{failure, nil}, []error{lone.result, first.result})
	})
}

// crowdBehindOne queues buyers behind a lone one, ends that one's batch, and gives the next.
func (d *desk) crowdBehindOne(buyers int) *batch {
	for range 1 + buyers {
		d.send(1, false)
	}
	<-d.batches
	d.end(nil)
	return <-d.batches
}

func TestACrowdIsSplitInHalvesButAFewAreNot(t *testing.T) {
	for buyers, want := range map[int]int{smallBatch: smallBatch, 180: 90} {
		withDesk(t, func(t *testing.T, d *desk) { assert.Len(t, d.crowdBehindOne(buyers).jobs, want) })
	}
}

func TestACrowdIsAnsweredInStepWithTheNextBatch(t *testing.T) {
	withDesk(t, func(t *testing.T, d *desk) {
		d.crowdBehindOne(180)
		assert.EqualValues(t, 1, d.answers.Swap(0), "a few do not wait")
		d.end(nil)
		next := <-d.batches
		assert.Zero(t, d.answers.Load())
		for range 2 {
			next.signalProgress()
			synctest.Wait()
			assert.EqualValues(t, 45, d.answers.Swap(0))
		}
		d.end(nil)
		assert.EqualValues(t, 90, d.answers.Load(), "no batch follows")
	})
}

func TestABatchThatHangsOrFailsHardlyHoldsUpTheAnswersBeforeIt(t *testing.T) {
	for name, trouble := range map[string]func(*desk){
		"hangs": func(*desk) { time.Sleep(maxAnswerDelay) },
		"fails": func(d *desk) { d.end(errors.New("no connection")) },
	} {
		withDesk(t, func(t *testing.T, d *desk) {
			d.crowdBehindOne(180)
			d.end(nil)
			trouble(d)
			synctest.Wait()
			assert.EqualValues(t, map[string]int{"hangs": 91, "fails": 181}[name], d.answers.Load(), name)
		})
	}
}

func TestAFullQueueRefusesBuyersButNotStaff(t *testing.T) {
	withDesk(t, func(t *testing.T, d *desk) {
		for range maxCrowdRequests {
			d.send(1, false)
		}
		staff := d.send(1, true)
		<-d.batches
		d.end(nil)
		next := (<-d.batches).jobs
		assert.Len(t, next, maxBatchCommands)
		assert.Same(t, staff, next[0])
		d.send(1, false)
		assert.Equal(t, errBusy, d.submit(&job{voucherID: 1, arrived: time.Now()}, nil))
	})
}

func TestAStuckVoucherHoldsUpNoOther(t *testing.T) {
	withDesk(t, func(t *testing.T, d *desk) {
		began := time.Now()
		d.send(1, false)
		<-d.batches
		d.send(1, false)
		other := d.send(2, false)
		next := <-d.batches
		assert.True(t, len(next.jobs) == 1 && next.jobs[0] == other)
		assert.Equal(t, slowBatch, time.Since(began))
	})
}

func TestAJobWhoseRowWasLockedIsTriedAgainPatiently(t *testing.T) {
	withDesk(t, func(t *testing.T, d *desk) {
		d.send(1, false)
		<-d.batches
		d.send(2, false)
		skipped := d.send(3, false)
		d.end(nil)
		assert.False(t, (<-d.batches).waitsForLocks)
		skipped.result = errContended
		d.end(nil)
		again := <-d.batches
		assert.True(t, again.waitsForLocks && len(again.jobs) == 1 && again.jobs[0] == skipped)
	})
}

func TestAHungDatabaseIsAnOutageForAllWhoWait(t *testing.T) {
	withDesk(t, func(t *testing.T, d *desk) {
		began := time.Now()
		jobs := []*job{d.send(1, false), d.send(1, false)}
		d.callers.Wait()
		for _, j := range jobs {
			assert.Equal(t, domain.Unavailable, domain.CodeOf(j.result))
		}
		assert.Equal(t, answerWithin, time.Since(began))
	})
}
