package redisconn

import (
	"maps"
	"sync"
	"time"
)

// maxLocalCounts bounds the memory that strangers can take with made-up keys, to about 10 MB.
const maxLocalCounts = 100_000

// localCounts does countScript's work in this process, for when Redis fails.
type localCounts struct {
	mu      sync.Mutex
	windows map[string]localWindow
	sweptAt time.Time
}

type localWindow struct {
	count int64
	ends  time.Time
}

// add adds step to a key's count, and gives the count and what is left of its window. It fails when there is no
// room for a new key: forgetting an old one instead would give its guesser a fresh start.
func (c *localCounts) add(key string, step int, window time.Duration, now time.Time) (count int64, left time.Duration, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Sub(c.sweptAt) > time.Second {
		maps.DeleteFunc(c.windows, func(_ string, w localWindow) bool { return !now.Before(w.ends) })
		c.sweptAt = now
	}
	w, known := c.windows[key]
	if !now.Before(w.ends) {
		w = localWindow{ends: now.Add(window)}
	}
	if w.count = max(0, w.count+int64(step)); w.count == 0 {
		delete(c.windows, key)
		return 0, 0, true
	}
	if !known && len(c.windows) >= maxLocalCounts {
		return 0, window, false
	}
	c.windows[key] = w
	return w.count, w.ends.Sub(now), true
}
