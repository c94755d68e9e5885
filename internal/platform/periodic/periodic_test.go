package periodic

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAFailingJobCarriesOnAndWarnsOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 95*time.Second)
		defer cancel()
		wake := make(chan struct{}, 1)
		wake <- struct{}{}
		var log strings.Builder
		passes := 0
		Job{
			Every: 10 * time.Second, Wake: wake, Log: slog.New(slog.NewTextHandler(&log, nil)), Failure: "cannot tidy",
			Pass: func(context.Context) error { passes++; return errors.New("no database") },
		}.Run(ctx)
		assert.Equal(t, 11, passes, "one at the start, one when woken, and nine ticks")
		assert.Equal(t, 2, strings.Count(log.String(), "cannot tidy"))
	})
}
