package live

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/database"
)

const (
	// urgency is how many times faster a new status goes round than any other change. It has a limit too, since a
	// voucher can sell out again with each unit that comes back.
	urgency = 10

	maxFirstReadIDs = 1000
)

// pace is the most that one pass does about a change. Beyond it the watchers take turns, so that watching costs the
// sale the same however many watch.
type pace struct {
	watchers int
	// renderings counts topics: to send bytes again costs far less than to make them.
	renderings int
}

// topic is the same for watchers who share a rendering.
type topic struct {
	id       int64
	audience Audience
}

// feed reads all that is watched in one go, and passes each change on.
type feed[T any] struct {
	// read leaves out what no longer exists.
	read    func(ctx context.Context, ids []int64) (map[int64]*Reading[T], error)
	first   *coalesce.Group[int64, *Reading[T]]
	perPass pace

	mu       sync.Mutex
	watchers map[int64]map[*watcher[T]]bool
	turns    int64
}

type watcher[T any] struct {
	topic
	// updates holds the latest reading only.
	updates chan *Reading[T]
	sent    *Reading[T]
	turn    int64
}

func newFeed[T any](perPass pace, read func(context.Context, []int64) (map[int64]*Reading[T], error)) *feed[T] {
	return &feed[T]{
		read:     read,
		perPass:  perPass,
		first:    coalesce.ByKey(coalesce.Limits{Size: maxFirstReadIDs, Timeout: passTimeout}, read),
		watchers: map[int64]map[*watcher[T]]bool{},
	}
}

// current reads one thing afresh, together with whoever else is asking. It is nil if there is no such thing.
func (f *feed[T]) current(id int64) (*Reading[T], error) {
	found, err := f.first.Do(id)
	return found, database.Explain(err)
}

// watch gives start and then each change. The channel closes when ctx ends or the thing is deleted.
func (f *feed[T]) watch(ctx context.Context, id int64, audience Audience, start *Reading[T]) <-chan *Reading[T] {
	w := &watcher[T]{topic: topic{id, audience}, updates: make(chan *Reading[T], 1)}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.send(w, start)
	if f.watchers[id] == nil {
		f.watchers[id] = map[*watcher[T]]bool{}
	}
	f.watchers[id][w] = true
	context.AfterFunc(ctx, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.drop(w)
	})
	return w.updates
}

func (f *feed[T]) drop(w *watcher[T]) {
	if !f.watchers[w.id][w] {
		return
	}
	close(w.updates)
	if delete(f.watchers[w.id], w); len(f.watchers[w.id]) == 0 {
		delete(f.watchers, w.id)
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
	f.publish(ids, found)
	return nil
}

// publish tells as many watchers as one pass may: first those with a new status, then those who have waited longest.
func (f *feed[T]) publish(ids []int64, found map[int64]*Reading[T]) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var urgent, behind []*watcher[T]
	for _, id := range ids {
		latest := found[id]
		for w := range f.watchers[id] {
			switch {
			case latest == nil:
				f.drop(w)
			case latest.sequence < w.sent.sequence:
			case latest.status != w.sent.status:
				urgent = append(urgent, w)
			case latest.digest != w.sent.digest:
				behind = append(behind, w)
			}
		}
	}
	faster := pace{watchers: urgency * f.perPass.watchers, renderings: urgency * f.perPass.renderings}
	for _, w := range slices.Concat(nextUp(urgent, faster), nextUp(behind, f.perPass)) {
		f.send(w, found[w.id])
	}
}

// nextUp picks as many watchers as a pace allows, by how long ago they last heard.
func nextUp[T any](watchers []*watcher[T], limit pace) (picked []*watcher[T]) {
	slices.SortFunc(watchers, func(a, b *watcher[T]) int { return cmp.Compare(a.turn, b.turn) })
	rendered := map[topic]bool{}
	for _, w := range watchers {
		if len(picked) == limit.watchers {
			break
		}
		if rendered[w.topic] || len(rendered) < limit.renderings {
			rendered[w.topic], picked = true, append(picked, w)
		}
	}
	return picked
}

// send never blocks: it replaces a value that the watcher has not taken, and there is no other sender.
func (f *feed[T]) send(w *watcher[T], r *Reading[T]) {
	select {
	case <-w.updates:
	default:
	}
	w.updates <- r
	f.turns++
	w.sent, w.turn = r, f.turns
}
