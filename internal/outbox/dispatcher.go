package outbox

import (
	"context"
	"sync"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/platform/periodic"
)

const (
	// A queue writes at most once in each passInterval, which with maxClaimRows makes 10,000 messages a second.
	passInterval = 100 * time.Millisecond
	maxClaimRows = 1000
	idleInterval = 250 * time.Millisecond
	passTimeout  = 5 * time.Second

	// During a rush, messages wait rushDelay so that purchases get the CPU: sending one costs about as much as making
	// its order. They do not wait for the rush to end, because a sale can be long.
	rushDelay = 5 * time.Second
	// rushLingers keeps the short gaps between batches of purchases from counting as the end of the rush.
	rushLingers = 500 * time.Millisecond

	// probeRows is how many messages are tried from each end of a queue whose destination is down.
	probeRows = 4
	// giveUpAfter is how long a destination must have been down before old messages are failed untried. Without it, a
	// short outage just after this server's own long stop would fail them all.
	giveUpAfter = time.Hour

	// stopGrace is how long attempts under way get when the server stops.
	stopGrace = 2 * time.Second
)

// dispatcher claims one queue's messages, hands them to its workers and records the results.
type dispatcher struct {
	*Outbox
	queue Queue

	// waiting and finished can each hold every claimed job, so that sending to them never blocks.
	waiting, finished chan *job
	// outstanding counts the jobs that are claimed and not yet collected.
	outstanding int
	unrecorded  []*job
	health      health
	pausedUntil time.Time
	rushUntil   time.Time
}

// Deliver sends a queue's messages until ctx ends. Then it records the last results, and gives back what it has
// claimed but not sent. Any number of servers may deliver one queue.
func (o *Outbox) Deliver(ctx context.Context, queue Queue) { o.newDispatcher(queue).run(ctx) }

func (o *Outbox) newDispatcher(queue Queue) *dispatcher {
	maxOutstanding := queue.Workers + maxClaimRows
	return &dispatcher{
		Outbox: o, queue: queue,
		waiting: make(chan *job, maxOutstanding), finished: make(chan *job, maxOutstanding),
	}
}

func (d *dispatcher) run(ctx context.Context) {
	sending, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	var workers sync.WaitGroup
	for range d.queue.Workers {
		workers.Go(func() {
			for j := range d.waiting {
				if ctx.Err() == nil && time.Now().Before(j.startBy) {
					d.attempt(sending, j)
				}
				d.finished <- j
			}
		})
	}
	log := d.Log.With("queue", d.queue.Name)
	periodic.Job{Every: passInterval, Pass: d.pass, Log: log, Failure: "cannot claim or record deliveries"}.Run(ctx)

	close(d.waiting)
	defer time.AfterFunc(stopGrace, abort).Stop()
	workers.Wait()
	d.collectFinished()
	if len(d.unrecorded) > 0 {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
		defer cancel()
		if err := d.recordAndClaim(last, 0); err != nil {
			log.Warn("some deliveries will be sent again", "error", err)
		}
	}
}

func (d *dispatcher) attempt(ctx context.Context, j *job) {
	result := j.send(ctx, j.row)
	// Being cut off by this server's stop is not the destination's failure.
	j.tried = result.Accepted || result.Status != 0 || ctx.Err() == nil
	if j.tried {
		j.settled = result.Accepted || result.GiveUp
		applyResult(j.row, result, d.Clock.Now())
	}
}

// pass records what has finished since the last one, and claims enough to last until the next.
func (d *dispatcher) pass(ctx context.Context) error {
	// A claim that is interrupted by a stop would wait out its lease.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), passTimeout)
	defer cancel()

	if !d.queue.Urgent && d.InRush() {
		d.rushUntil = time.Now().Add(rushLingers)
	}
	settled := d.collectFinished()
	want := d.claimSize(settled)
	if want > 0 {
		due, err := d.anyDue(ctx)
		if err != nil {
			return err
		}
		if !due {
			want, d.pausedUntil = 0, time.Now().Add(idleInterval)
		} else if d.health.down() {
			d.pausedUntil = time.Now().Add(d.health.nextPause())
		}
	}
	if want <= 0 && len(d.unrecorded) == 0 {
		return nil
	}
	return d.recordAndClaim(ctx, want)
}

// claimCutoff is when a message must have come due, to be claimed now.
func (d *dispatcher) claimCutoff() time.Time {
	if time.Now().Before(d.rushUntil) {
		return d.Clock.Now().Add(-rushDelay)
	}
	return d.Clock.Now()
}

// collectFinished takes in the finished jobs, and counts those that were settled.
func (d *dispatcher) collectFinished() (settled int) {
	wasDown := d.health.down()
	for range len(d.finished) {
		j := <-d.finished
		d.outstanding--
		d.unrecorded = append(d.unrecorded, j)
		if j.tried {
			d.health.note(j.settled, *j.row.LastAttemptAt)
		}
		if j.settled {
			settled++
		}
	}
	if down := d.health.down(); down && !wasDown {
		d.Log.Warn("a destination of deliveries is down", "queue", d.queue.Name)
	} else if wasDown && !down {
		d.Log.Info("a destination of deliveries is back", "queue", d.queue.Name)
		d.pausedUntil = time.Time{}
	}
	return settled
}

// claimSize is how many messages to claim. It follows the destination's pace, so that little waits under a lease.
func (d *dispatcher) claimSize(settled int) int {
	switch {
	case time.Now().Before(d.pausedUntil), d.health.down() && d.outstanding > 0:
		return 0
	case d.health.down():
		return probeRows
	}
	return min(d.queue.Workers+2*settled-d.outstanding, maxClaimRows, cap(d.waiting)-d.outstanding)
}

// recordAndClaim does both in one transaction. If that fails, the results wait for the next.
func (d *dispatcher) recordAndClaim(ctx context.Context, want int) error {
	var claimed []*job
	err := d.write(ctx, func(tx *ent.Tx) (err error) {
		if err := d.record(ctx, tx, d.unrecorded); err != nil || want <= 0 {
			return err
		}
		if d.health.down() {
			claimed, err = d.claimProbes(ctx, tx)
		} else {
			claimed, err = d.claim(ctx, tx, want, oldestFirst)
		}
		return err
	})
	if err != nil {
		return err
	}
	d.unrecorded = nil
	d.outstanding += len(claimed)
	for _, j := range claimed {
		d.waiting <- j
	}
	return nil
}

// claimProbes includes the newest messages, so that a test message gets through, and so that a destination which
// refuses only some old ones is found to be up.
func (d *dispatcher) claimProbes(ctx context.Context, tx *ent.Tx) ([]*job, error) {
	if d.Clock.Now().Sub(d.health.failingSince) >= giveUpAfter {
		if err := d.failOverdue(ctx, tx); err != nil {
			return nil, err
		}
	}
	oldest, err := d.claim(ctx, tx, probeRows, oldestFirst)
	if err != nil {
		return nil, err
	}
	newest, err := d.claim(ctx, tx, probeRows, newestFirst)
	return append(oldest, newest...), err
}
