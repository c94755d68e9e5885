package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// A sale makes garbage quickly and keeps little, so by default the collector would run hundreds of times a second.
const (
	// gcHeadroomBytes is the least that the heap may grow between collections.
	gcHeadroomBytes = 128 << 20
	// minGCPercent is Go's default, which applies once more than the headroom is in use.
	minGCPercent = 100
	// Go never collects a heap under 4 MiB times the percentage, so counting less as in use would overshoot.
	minHeapBytes = 4 << 20
)

// TuneRuntime sets the garbage collector's target for the whole process, unless GOGC does.
var TuneRuntime = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		retune(struct{}{})
	}
})

// retune sets the percentage that gives the headroom, and runs again after the next collection.
func retune(struct{}) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(samples)
	var inUse uint64
	for _, sample := range samples {
		inUse += sample.Value.Uint64()
	}
	debug.SetGCPercent(gcPercent(inUse))
	runtime.AddCleanup(new(*byte), retune, struct{}{})
}

func gcPercent(inUse uint64) int {
	return max(minGCPercent, int(100*gcHeadroomBytes/max(inUse, minHeapBytes)))
}
