package operation

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/internal/domain"
)

// maxFaultLines is how many faults a second are logged. An outage fails a whole crowd for one reason.
const maxFaultLines = 5

func (r *Runner) logFault(ctx context.Context, code domain.Code, path ast.Path, err error) {
	skipped, ok := r.faults.admit(time.Now())
	if !ok {
		return
	}
	if placed, ok := errors.AsType[*gqlerror.Error](err); ok && placed.Err != nil {
		err = placed.Err
	}
	level, details := slog.LevelWarn, []any{"request_id", RequestOf(ctx).ID, "code", code, "field", path.String(), "error", err.Error()}
	if code == domain.Internal {
		level = slog.LevelError
	}
	if crash, ok := errors.AsType[*panicError](err); ok {
		details = append(details, "stack", string(crash.stack))
	}
	if skipped > 0 {
		details = append(details, "skipped_before", skipped)
	}
	r.Log.Log(ctx, level, "request failed", details...)
}

type faultLog struct {
	mu             sync.Mutex
	second         time.Time
	lines, skipped int
}

// admit reports whether a line may be written, and how many were not since the last.
func (l *faultLog) admit(now time.Time) (skipped int, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.second) >= time.Second {
		l.second, l.lines = now, 0
	}
	if l.lines++; l.lines > maxFaultLines {
		l.skipped++
		return 0, false
	}
	skipped, l.skipped = l.skipped, 0
	return skipped, true
}
