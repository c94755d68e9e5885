package operation

import (
	"context"
	"sync"
)

// A parsed query takes about a hundred times the room of its text.
const (
	maxCachedQueryBytes = 16 << 10
	maxCacheBytes       = 256 << 10
)

// textCache is bounded by the length of the queries that its values come from, where an LRU library counts entries
// and locks for each read. It drops its older half when full, and a value that is in use moves to the newer half.
type textCache[V any] struct {
	mu           sync.RWMutex
	newer, older map[string]cacheEntry[V]
	newerBytes   int
}

type cacheEntry[V any] struct {
	value V
	bytes int
}

func (c *textCache[V]) get(key string) (V, bool) {
	c.mu.RLock()
	entry, isNewer := c.newer[key]
	found := isNewer
	if !found {
		entry, found = c.older[key]
	}
	c.mu.RUnlock()
	if found && !isNewer {
		c.add(key, entry.bytes, entry.value)
	}
	return entry.value, found
}

func (c *textCache[V]) add(key string, bytes int, value V) {
	if bytes > maxCachedQueryBytes {
		return
	}
	const leastBytes = 64 // An entry takes room however short its query is.
	bytes = max(bytes, leastBytes)
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.newer[key]; known {
		return
	}
	if c.newerBytes += bytes; c.newer == nil || c.newerBytes > maxCacheBytes/2 {
		c.older, c.newer, c.newerBytes = c.newer, map[string]cacheEntry[V]{}, bytes
	}
	c.newer[key] = cacheEntry[V]{value, bytes}
}

// persistedQueries keeps automatic persisted queries by their hashes. A client sends a forgotten one again.
type persistedQueries struct{ byHash textCache[string] }

func (p *persistedQueries) Get(_ context.Context, hash string) (string, bool) {
	return p.byHash.get(hash)
}

func (p *persistedQueries) Add(_ context.Context, hash, query string) {
	p.byHash.add(hash, len(query), query)
}
