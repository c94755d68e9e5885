package app

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestConnectionsLeaveFilesForTheStores(t *testing.T) {
	for _, c := range []struct {
		files, asked, connections, subscriptions int
		warned                                   bool
	}{
		{files: 256, connections: 128, subscriptions: 96, warned: true},
		{files: 1024, connections: 748, subscriptions: 561, warned: true},
		{files: 1024, asked: 100, connections: 100, subscriptions: 75},
		{files: 20_000, connections: 19_724, subscriptions: 10_000},
		{files: 20_000, asked: 30_000, connections: 19_724, subscriptions: 10_000, warned: true},
		{files: 1 << 20, connections: 50_000, subscriptions: 10_000},
	} {
		var log strings.Builder
		cfg := Config{MaxConnections: c.asked, Log: slog.New(slog.NewTextHandler(&log, nil))}
		cfg.fitToFiles(c.files)
		assert.Equal(t, [2]int{c.connections, c.subscriptions}, [2]int{cfg.MaxConnections, cfg.MaxSubscriptions}, c)
		assert.Equal(t, c.warned, strings.Contains(log.String(), "ulimit -n"), c)
	}
}
