package webhooks

import (
	"context"
	"net/http"
	"sync"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/platform/periodic"
)

const (
	// maxRequests is how many requests one server has open to one receiver.
	maxRequests = 32
	// A lane writes at most once in each passInterval, which with maxClaimRows makes 10,000 deliveries a second.
	passInterval = 100 * time.Millisecond
	maxClaimRows = 1000
	idleInterval = 250 * time.Millisecond

	// Sending an event costs about as much as making its order. While buyers press, deliveries run giveWay behind, so
	// that a sale's opening has the machine to itself and a long sale is still heard of.
	giveWay = 5 * time.Second
	// crowdLingers bridges the moments between a crowd's batches.
	crowdLingers = 500 * time.Millisecond

	// probeRows are tried from each end of the queue of a receiver that is down.
	probeRows = 4
	// abandonAfter is how long a receiver must have been down before anything is failed untried, so that a stumble
	// just after a long stop of our own loses nothing.
	abandonAfter = time.Hour

	// stopGrace is how long open requests get when the server stops.
	stopGrace = 2 * time.Second
)

// lane delivers to one receiver. It shares neither connections nor workers, so a slow receiver holds up only itself.
type lane struct {
	*Service
	receiverID int64
	client     *http.Client

	// waiting and finished can each hold every job in hand, so that sending to them never blocks.
	waiting, finished chan *job
	inHand            int
	unrecorded        []*job
	health            health
	restUntil         time.Time
	crowdUntil        time.Time
}

func (s *Service) newLane(receiverID int64) *lane {
	const maxInHand = maxRequests + maxClaimRows
	return &lane{
		Service: s, receiverID: receiverID, client: s.newClient(),
		waiting: make(chan *job, maxInHand), finished: make(chan *job, maxInHand),
	}
}

// run delivers until ctx ends. Then it records the last answers, and gives back what it has not sent.
func (l *lane) run(ctx context.Context) {
	defer l.client.CloseIdleConnections()
	requests, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	var workers sync.WaitGroup
	for range maxRequests {
		workers.Go(func() {
			for j := range l.waiting {
				if ctx.Err() == nil && time.Now().Before(j.startBy) {
					l.attempt(requests, j)
				}
				l.finished <- j
			}
		})
	}
	periodic.Job{Every: passInterval, Pass: l.pass, Log: l.Log, Failure: "cannot claim or record webhook deliveries"}.Run(ctx)

	close(l.waiting)
	defer time.AfterFunc(stopGrace, abort).Stop()
	workers.Wait()
	if l.collect(); len(l.unrecorded) > 0 {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
		defer cancel()
		if err := l.exchange(last, 0); err != nil {
			l.Log.Warn("some webhooks will be sent again", "webhook", l.receiverID, "error", err)
		}
	}
}

func (l *lane) attempt(ctx context.Context, j *job) {
	got := l.post(ctx, l.client, j.to, j.row)
	// Being cut off by our own stop is not the receiver's failure.
	if j.tried = got.status != 0 || ctx.Err() == nil; j.tried {
		settle(j.row, got, l.Clock.Now())
	}
}

// pass records what has finished since the last one, and claims enough to last until the next.
func (l *lane) pass(ctx context.Context) error {
	// A claim that is interrupted by a stop would wait out its lease.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), passTimeout)
	defer cancel()

	if l.Crowded() {
		l.crowdUntil = time.Now().Add(crowdLingers)
	}
	want := l.appetite(l.collect())
	if want > 0 {
		due, err := l.anyDue(ctx, l.receiverID, l.horizon())
		if err != nil {
			return err
		}
		if !due {
			want, l.restUntil = 0, time.Now().Add(idleInterval)
		} else if l.health.down() {
			l.restUntil = time.Now().Add(l.health.nextRest())
		}
	}
	if want <= 0 && len(l.unrecorded) == 0 {
		return nil
	}
	return l.exchange(ctx, want)
}

// horizon is when a delivery must have come due, to be claimed now.
func (l *lane) horizon() time.Time {
	if time.Now().Before(l.crowdUntil) {
		return l.Clock.Now().Add(-giveWay)
	}
	return l.Clock.Now()
}

// collect takes in the finished jobs, and counts those that the receiver accepted.
func (l *lane) collect() (accepted int) {
	wasDown := l.health.down()
	for range len(l.finished) {
		j := <-l.finished
		l.inHand--
		l.unrecorded = append(l.unrecorded, j)
		if j.tried {
			l.health.note(j.accepted(), *j.row.LastAttemptAt)
		}
		if j.accepted() {
			accepted++
		}
	}
	if down := l.health.down(); down && !wasDown {
		l.Log.Warn("a webhook receiver is down", "webhook", l.receiverID)
	} else if wasDown && !down {
		l.Log.Info("a webhook receiver is back", "webhook", l.receiverID)
		l.restUntil = time.Time{}
	}
	return accepted
}

// appetite is how many deliveries to claim. It follows the receiver's pace, so that little waits under a lease.
func (l *lane) appetite(accepted int) int {
	switch {
	case time.Now().Before(l.restUntil), l.health.down() && l.inHand > 0:
		return 0
	case l.health.down():
		return probeRows
	}
	return min(maxRequests+2*accepted-l.inHand, maxClaimRows, cap(l.waiting)-l.inHand)
}

// exchange records and claims in one transaction. If it fails, the results wait for the next.
func (l *lane) exchange(ctx context.Context, want int) error {
	var claimed []*job
	err := l.write(ctx, func(tx *ent.Tx) (err error) {
		if err := l.record(ctx, tx, l.unrecorded); err != nil {
			return err
		}
		if want > 0 && l.health.down() {
			claimed, err = l.claimProbes(ctx, tx)
		} else {
			claimed, err = l.claim(ctx, tx, l.receiverID, l.horizon(), want, longestDue)
		}
		return err
	})
	if err != nil {
		return err
	}
	l.unrecorded = nil
	l.inHand += len(claimed)
	for _, j := range claimed {
		l.waiting <- j
	}
	return nil
}

// claimProbes includes the newest, so that a test event gets through, and so does a receiver that only refuses some
// old events.
func (l *lane) claimProbes(ctx context.Context, tx *ent.Tx) ([]*job, error) {
	if l.Clock.Now().Sub(l.health.failingSince) >= abandonAfter {
		if err := l.abandon(ctx, tx, l.receiverID); err != nil {
			return nil, err
		}
	}
	oldest, err := l.claim(ctx, tx, l.receiverID, l.horizon(), probeRows, longestDue)
	if err != nil {
		return nil, err
	}
	newest, err := l.claim(ctx, tx, l.receiverID, l.horizon(), probeRows, latestDue)
	return append(oldest, newest...), err
}
