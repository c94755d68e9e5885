package app

import (
	"os"
	"runtime/debug"
)

// gcPercent lets the heap grow to three times what is in use. A sale makes garbage quickly and keeps little, so Go's
// 100 spends much of the time collecting. More than this costs too much memory under a crowd.
const gcPercent = 200

// TuneRuntime sets the garbage collector's target for the whole process, unless GOGC does.
func TuneRuntime() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
}
