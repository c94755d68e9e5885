package app

import (
	"cmp"

	"doorbuster/graph"
	"doorbuster/internal/store/database"
)

const (
	// DefaultMaxConnections take about 2 GB when all are in use.
	DefaultMaxConnections = 50_000
	// reservedFiles are for Redis, SQLite, webhooks, uploads and exports. PostgreSQL's connections come on top.
	reservedFiles = 256
	// lowFileLimit and below is what a shell or a service gets when nobody has thought of a crowd.
	lowFileLimit = 10_240
)

// fitToFiles lowers the limits on connections and subscriptions to what a limit on open files allows.
func (c *Config) fitToFiles(maxFiles int) {
	reserve := min(reservedFiles+cmp.Or(c.Database.MaxConns, database.DefaultMaxConns), maxFiles/2)
	wanted := cmp.Or(c.MaxConnections, DefaultMaxConnections)
	c.MaxConnections = min(wanted, maxFiles-reserve)
	if c.MaxConnections < wanted && (maxFiles <= lowFileLimit || wanted != DefaultMaxConnections) {
		c.Log.Warn("the limit on open files is low, so a crowd will have to take turns; raise it with ulimit -n or LimitNOFILE",
			"open_files", maxFiles, "max_connections", c.MaxConnections, "open_files_needed", wanted+reserve)
	}
	// A subscription is never closed to make room, so subscriptions must leave some for buyers and staff.
	c.MaxSubscriptions = min(cmp.Or(c.MaxSubscriptions, graph.DefaultMaxSubscriptions), max(1, c.MaxConnections*3/4))
}
