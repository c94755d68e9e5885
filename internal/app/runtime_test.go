package app

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCollectorGetsItsHeadroomAndNeverLessThanGosDefault(t *testing.T) {
	for inUse, percent := range map[uint64]int{0: 3200, 16 << 20: 800, 128 << 20: 100, 1 << 30: 100} {
		assert.Equal(t, percent, gcPercent(inUse), inUse)
	}
}
