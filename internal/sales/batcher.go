package sales

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"doorbuster/internal/domain"
)

const (
	maxBatchCommands = 1000
	// maxCrowdRequests bounds the buyers' requests between admission and their answer.
	maxCrowdRequests = 8192
	// busyDelay holds a BUSY back, or clients that retry at once would take the processor from those in the queue.
	busyDelay = 250 * time.Millisecond
	// maxQueueWait leaves every batch half of answerWithin, at least.
	maxQueueWait = answerWithin / 2
	// slowBatch is when a batch stops holding up other vouchers. Until then they gain more by sharing the next.
	slowBatch = 50 * time.Millisecond
	// maxBatches is how many may be under way at once.
	maxBatches = 4
	// smallBatch is a number of commands that is not worth splitting or holding back.
	smallBatch = 32
	// maxAnswerDelay is the longest that a batch's answers wait for the next batch's reads.
	maxAnswerDelay = 10 * time.Millisecond
)

// errContended is a job's result when its voucher's row was skipped because someone else has it.
var errContended = errors.New("the voucher's row is locked")

// job is a command on its way through the batcher.
type job struct {
	voucherID int64
	arrived   time.Time
	// newIDs is the most orders and entries that it can make.
	newIDs int
	// urgent puts the shop and its staff ahead of the crowd.
	urgent bool

	command command
	// started is when its batch did.
	started time.Time
	result  error
	done    sync.WaitGroup
}

// commands counts a purchase of several units as several.
func (j *job) commands() int { return max(1, j.newIDs) }

// lane is one voucher's queue. It exists only while it has work.
type lane struct {
	voucherID     int64
	urgent, crowd []*job
	contended     bool
}

// batch is the jobs of one transaction, each voucher's in the order of their turn.
type batch struct {
	jobs  []*job
	lanes []*lane
	// waitsForLocks makes it wait for rows that are locked. A batch of several vouchers first tries without, so that one
	// stuck row does not stop the rest.
	waitsForLocks bool
	// progress has a signal when the rows are locked, and one when only the writes are left. It is closed at the end.
	progress chan struct{}
}

func (b *batch) signalProgress() {
	select {
	case b.progress <- struct{}{}:
	default: // The transaction is being tried again.
	}
}

// batcher makes a batch of what queued while the last was committing. It has no timer, so a lone buyer does not wait.
type batcher struct {
	commit func(context.Context, *batch) error
	crowd  atomic.Int64

	mu      sync.Mutex
	lanes   map[int64]*lane
	ready   []*lane // Those with jobs and no batch, longest waiting first.
	running int
	quick   int // The running batches that are not yet slow.
	failure error
	// unanswered counts the commands of every job that is queued, under way or about to be answered.
	unanswered int
}

func newBatcher(commit func(context.Context, *batch) error) *batcher {
	return &batcher{commit: commit, lanes: map[int64]*lane{}}
}

// admit lets a buyer's request in if there is room. Leave must follow.
func (q *batcher) admit() bool {
	if q.crowd.Add(1) > maxCrowdRequests {
		q.leave()
		time.Sleep(busyDelay)
		return false
	}
	return true
}

func (q *batcher) leave() { q.crowd.Add(-1) }

// submit is run with admission for all but urgent jobs.
func (q *batcher) submit(j *job, c command) error {
	if !j.urgent {
		if !q.admit() {
			return errBusy
		}
		defer q.leave()
	}
	return q.run(j, c)
}

// run queues a command, and gives its result once the transaction has ended.
func (q *batcher) run(j *job, c command) error {
	j.command = c
	j.done.Add(1)
	q.mu.Lock()
	l := q.lanes[j.voucherID]
	if l == nil {
		l = &lane{voucherID: j.voucherID}
		q.lanes[j.voucherID], q.ready = l, append(q.ready, l)
	}
	*l.queueFor(j) = append(*l.queueFor(j), j)
	q.unanswered += j.commands()
	q.dispatch()
	q.mu.Unlock()
	j.done.Wait()
	return j.result
}

func (l *lane) queueFor(j *job) *[]*job {
	if j.urgent {
		return &l.urgent
	}
	return &l.crowd
}

func (l *lane) size() int { return len(l.urgent) + len(l.crowd) }

// dispatch starts the next batch, and gives it, if one may start. The caller holds mu.
func (q *batcher) dispatch() (b *batch) {
	if q.quick == 0 && q.running < maxBatches && len(q.ready) > 0 {
		b = q.take()
		q.running++
		q.quick++
		go q.execute(b, time.AfterFunc(slowBatch, func() {
			q.mu.Lock()
			defer q.mu.Unlock()
			q.quick--
			q.dispatch()
		}))
	}
	return b
}

// take fills a batch from the ready lanes that are as contended as the first, or as free.
func (q *batcher) take() *batch {
	b := &batch{waitsForLocks: q.ready[0].contended, progress: make(chan struct{}, 2)}
	// A batch of nearly everyone would leave the cores idle while it commits. Two halves take turns instead.
	room := min(maxBatchCommands, max(smallBatch, q.unanswered/2))
	q.ready = slices.DeleteFunc(q.ready, func(l *lane) bool {
		if l.contended != b.waitsForLocks || room <= 0 {
			return false
		}
		for _, queue := range []*[]*job{&l.urgent, &l.crowd} {
			n := 0
			for ; n < len(*queue) && room > 0; n++ {
				room -= (*queue)[n].commands()
			}
			b.jobs, *queue = append(b.jobs, (*queue)[:n]...), slices.Delete(*queue, 0, n)
		}
		l.contended, b.lanes = false, append(b.lanes, l)
		return true
	})
	b.waitsForLocks = b.waitsForLocks || len(b.lanes) == 1
	return b
}

func (q *batcher) execute(b *batch, slow *time.Timer) {
	started := time.Now()
	for _, j := range b.jobs {
		j.started = started
	}
	oldest := slices.MinFunc(b.jobs, func(x, y *job) int { return x.arrived.Compare(y.arrived) })
	ctx, cancel := context.WithDeadline(context.Background(), oldest.arrived.Add(answerWithin))
	err := q.commit(ctx, b)
	cancel()
	close(b.progress)

	q.mu.Lock()
	q.running--
	if slow.Stop() {
		q.quick--
	}
	q.failure = err
	answered := q.finish(b, err)
	next := q.dispatch()
	for _, j := range answered {
		q.unanswered -= j.commands()
	}
	q.mu.Unlock()
	answer(answered, next)
}

// answer wakes a crowd in two halves, each after a step of the next batch. All at once they would fill the cores, its
// short round trips would queue behind them, and its long write would then find the cores with nothing to do.
func answer(jobs []*job, next *batch) {
	if next == nil || len(jobs) <= smallBatch {
		wake(jobs)
		return
	}
	patience, cancel := context.WithTimeout(context.Background(), maxAnswerDelay)
	defer cancel()
	for half := range slices.Chunk(jobs, (len(jobs)+1)/2) {
		select {
		case <-next.progress:
		case <-patience.Done():
		}
		wake(half)
	}
}

func wake(jobs []*job) {
	for _, j := range jobs {
		j.done.Done()
	}
}

// finish frees a batch's lanes, and gives the jobs that now have their result. The caller holds mu.
func (q *batcher) finish(b *batch, err error) (answered []*job) {
	answered = make([]*job, 0, len(b.jobs))
	for _, j := range slices.Backward(b.jobs) {
		if err != nil {
			j.result = err
		}
		if l := q.lanes[j.voucherID]; j.result == errContended {
			l.contended, *l.queueFor(j) = true, slices.Insert(*l.queueFor(j), 0, j)
		} else {
			answered = append(answered, j)
		}
	}
	slices.Reverse(answered)
	q.ready = append(q.ready, b.lanes...)
	for _, l := range q.lanes {
		answered = q.refuseOverdue(&l.urgent, q.refuseOverdue(&l.crowd, answered))
	}
	q.ready = slices.DeleteFunc(q.ready, func(l *lane) bool {
		if l.size() == 0 {
			delete(q.lanes, l.voucherID)
		}
		return l.size() == 0
	})
	return answered
}

// refuseOverdue answers the jobs that have waited too long to be given a batch.
func (q *batcher) refuseOverdue(queue *[]*job, answered []*job) []*job {
	n := 0
	for ; n < len(*queue) && time.Since((*queue)[n].arrived) > maxQueueWait; n++ {
		j := (*queue)[n]
		j.result = errBusy
		if domain.CodeOf(q.failure) == domain.Unavailable {
			j.result = q.failure
		}
		answered = append(answered, j)
	}
	*queue = slices.Delete(*queue, 0, n)
	return answered
}

// QueueDepth counts the commands that wait for a batch.
func (s *Service) QueueDepth() (depth int) {
	s.batcher.mu.Lock()
	defer s.batcher.mu.Unlock()
	for _, l := range s.batcher.lanes {
		depth += l.size()
	}
	return depth
}
