package overload

import (
	"container/heap"
	"context"
	"sync"
	"time"
)

// maxSaved is how much of its share a class may save up. It lets a burst through without waiting.
const maxSaved Cost = 500

// line is where one class waits during a rush. Its share is split evenly among all who wait, and each leaves once
// their own cost is covered.
type line struct {
	mu     sync.Mutex
	isOpen bool
	saved  Cost
	// paidToEach is what someone would have been paid who had waited from the start.
	paidToEach Cost
	waiters    waiters
}

type waiter struct {
	// leavesAt is a value of paidToEach.
	leavesAt Cost
	done     chan struct{}
	// index is the place in the heap, or -1 once it has left.
	index int
}

// spend reports whether the cost was covered in time.
func (l *line) spend(ctx context.Context, cost Cost, patience time.Duration) bool {
	l.mu.Lock()
	if !l.isOpen || cost <= l.saved {
		l.saved -= cost
		l.mu.Unlock()
		return true
	}
	w := &waiter{leavesAt: l.paidToEach + cost - l.saved, done: make(chan struct{})}
	l.saved = 0
	heap.Push(&l.waiters, w)
	l.mu.Unlock()

	if wait(ctx, w.done, patience) {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if w.index < 0 {
		return true
	}
	heap.Remove(&l.waiters, w.index)
	return false
}

func (l *line) pay(share Cost) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.waiters) > 0 {
		next, count := l.waiters[0], Cost(len(l.waiters))
		needed := (next.leavesAt - l.paidToEach) * count
		if needed > share {
			l.paidToEach += share / count
			return
		}
		share, l.paidToEach = share-needed, next.leavesAt
		heap.Pop(&l.waiters)
		close(next.done)
	}
	l.saved = min(l.saved+share, maxSaved)
}

func (l *line) length() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.waiters)
}

func (l *line) open() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isOpen, l.saved, l.paidToEach = true, maxSaved, 0
}

// close lets everyone go.
func (l *line) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.waiters {
		w.index = -1
		close(w.done)
	}
	l.isOpen, l.waiters = false, nil
}

// waiters is a heap with the next to leave on top.
type waiters []*waiter

func (h waiters) Len() int           { return len(h) }
func (h waiters) Less(i, j int) bool { return h[i].leavesAt < h[j].leavesAt }

func (h waiters) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *waiters) Push(item any) {
	w := item.(*waiter)
	w.index, *h = len(*h), append(*h, w)
}

func (h *waiters) Pop() any {
	w := (*h)[len(*h)-1]
	w.index, *h = -1, (*h)[:len(*h)-1]
	return w
}
