package auth

import (
	"context"
	"sync"
	"time"

	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/database"
)

const (
	// cacheTTL is how long another server's change can go unseen. It runs on real time, whatever the Clock says.
	cacheTTL        = time.Second
	maxCacheEntries = 10_000
)

var lookupLimits = coalesce.Limits{Size: 2000, Timeout: 2500 * time.Millisecond}

// cache remembers for a moment what the database said about credentials. What was not found is not kept, so a new
// credential works at once everywhere; misses share their queries, so any number of unknown ones use one connection.
type cache[K, V comparable] struct {
	lookup *coalesce.Group[K, V]

	mu      sync.RWMutex
	entries map[K]cached[V]
	// generation rises with each forget, so that a look-up begun before it is not kept.
	generation uint64
}

type cached[V any] struct {
	value V
	asked time.Time
}

func newCache[K, V comparable](read func(context.Context, []K) (map[K]V, error)) *cache[K, V] {
	return &cache[K, V]{lookup: coalesce.ByKey(lookupLimits, read), entries: map[K]cached[V]{}}
}

// get gives the zero value if there is no such thing.
func (c *cache[K, V]) get(key K) (V, error) {
	c.mu.RLock()
	entry, found := c.entries[key]
	generation := c.generation
	c.mu.RUnlock()
	if found && time.Since(entry.asked) < cacheTTL {
		return entry.value, nil
	}

	var none V
	asked := time.Now()
	value, err := c.lookup.Do(key)
	if err != nil || value == none {
		return none, database.Explain(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.entries) >= maxCacheEntries {
		clear(c.entries)
	}
	if c.generation == generation {
		c.entries[key] = cached[V]{value, asked}
	}
	return value, nil
}

// forget lets this server see its own change at once. Call it after the commit.
func (c *cache[K, V]) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.entries)
	c.generation++
}
