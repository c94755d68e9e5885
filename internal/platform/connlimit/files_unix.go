//go:build unix

package connlimit

import (
	"math"
	"syscall"
)

// MaxFiles is how many files and sockets this process may have open. Go has already raised it to the hard limit.
func MaxFiles() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
