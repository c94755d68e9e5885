package apptest

import (
	"sync"
	"time"
)

// Clock runs with the system's until it is set or frozen.
type Clock struct {
	mu     sync.Mutex
	ahead  time.Duration
	frozen time.Time
}

// Now tells the time, to the microsecond.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.frozen
	if now.IsZero() {
		now = time.Now()
	}
	return now.Add(c.ahead).UTC().Truncate(time.Microsecond)
}

// Set stops the clock at an instant.
func (c *Clock) Set(t time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frozen, c.ahead = t, 0
}

// Freeze stops the clock where it is, and gives that instant.
func (c *Clock) Freeze() time.Time {
	now := c.Now()
	c.Set(now)
	return now
}

// Advance moves the clock, whether it is running or stopped.
func (c *Clock) Advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ahead += d
}
