//go:build !unix

package connlimit

import "math"

// MaxFiles is as good as unlimited on Windows.
func MaxFiles() int { return math.MaxInt32 }
