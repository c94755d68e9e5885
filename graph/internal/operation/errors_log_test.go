package operation

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAnOutageLogsAFewLinesASecondAndCountsTheRest(t *testing.T) {
	var log faultLog
	now, written := time.Now(), 0
	for range 1000 {
		if _, ok := log.admit(now); ok {
			written++
		}
	}
	assert.Equal(t, maxFaultLines, written)
	skipped, ok := log.admit(now.Add(time.Second))
	assert.True(t, ok)
	assert.Equal(t, 1000-maxFaultLines, skipped)
}
