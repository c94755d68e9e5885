package live

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"doorbuster/internal/coalesce"
	"doorbuster/internal/database"
)

const (
	// Each message costs about as much as a purchase, so in a crowd each watcher hears less often.
	messagesPerSecond = 2000
	maxMessageGap     = 700 * time.Millisecond

	maxFirstReadIDs = 1000
)

// reading is something as it was at one moment. Watchers share its value, and must not change it.
type reading[T any] struct {
	value T
	// sequence orders the readings of one thing, so that no watcher is taken back in time.
	sequence int64
	// status can change by the clock alone. A new one is never held back.
	status string
	// digest differs when anything else does.
	digest int64
}

// feed reads all that is watched in one go, and passes each change on.
type feed[T any] struct {
	// read leaves out what no longer exists.
	read  func(ctx context.Context, ids []int64) (map[int64]*reading[T], error)
	first *coalesce.Group[int64, *reading[T]]

	mu       sync.Mutex
	watchers map[int64]map[*watcher[T]]bool
	audience int
}

type watcher[T any] struct {
	// updates holds the latest value only.
	updates chan T
	sent    *reading[T]
	sentAt  time.Time
}

func newFeed[T any](read func(context.Context, []int64) (map[int64]*reading[T], error)) *feed[T] {
	return &feed[T]{
		read:     read,
		first:    coalesce.ByKey(coalesce.Limits{Size: maxFirstReadIDs, Timeout: passTimeout}, read),
		watchers: map[int64]map[*watcher[T]]bool{},
	}
}

// current reads one thing afresh, together with whoever else is asking. It is nil if there is no such thing.
func (f *feed[T]) current(id int64) (*reading[T], error) {
	found, err := f.first.Do(id)
	return found, database.Explain(err)
}

// watch gives start and then each change. The channel closes when ctx ends or the thing is deleted.
func (f *feed[T]) watch(ctx context.Context, id int64, start *reading[T]) <-chan T {
	w := &watcher[T]{updates: make(chan T, 1)}
	w.send(start, time.Now())

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watchers[id] == nil {
		f.watchers[id] = map[*watcher[T]]bool{}
	}
	f.watchers[id][w] = true
	f.audience++
	context.AfterFunc(ctx, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.drop(id, w)
	})
	return w.updates
}

func (f *feed[T]) drop(id int64, w *watcher[T]) {
	if !f.watchers[id][w] {
		return
	}
	close(w.updates)
	f.audience--
	if delete(f.watchers[id], w); len(f.watchers[id]) == 0 {
		delete(f.watchers, id)
	}
}

// refresh is one pass. If it fails, the watchers stay, and a later pass tells them what they missed.
func (f *feed[T]) refresh(ctx context.Context) error {
	f.mu.Lock()
	ids := slices.Collect(maps.Keys(f.watchers))
	f.mu.Unlock()
	if len(ids) == 0 {
		return nil
	}
	found, err := f.read(ctx, ids)
	if err != nil {
		return err
	}
	f.publish(ids, found, time.Now())
	return nil
}

func (f *feed[T]) publish(ids []int64, found map[int64]*reading[T], now time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	gap := min(time.Duration(f.audience)*time.Second/messagesPerSecond, maxMessageGap)
	for _, id := range ids {
		latest := found[id]
		for w := range f.watchers[id] {
			switch {
			case latest == nil:
				f.drop(id, w)
			case latest.sequence < w.sent.sequence:
			case latest.status != w.sent.status, latest.digest != w.sent.digest && now.Sub(w.sentAt) >= gap:
				w.send(latest, now)
			}
		}
	}
}

// send never blocks: it replaces a value that the watcher has not taken, and there is no other sender.
func (w *watcher[T]) send(r *reading[T], now time.Time) {
	select {
	case <-w.updates:
	default:
	}
	w.updates <- r.value
	w.sent, w.sentAt = r, now
}
