package redisconn

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"
)

// In an outage go-redis logs each failed connection, thousands of times a second.
const (
	logBurstLines = 5
	logInterval   = 5 * time.Second
)

// go-redis has one logger for the process and reads it without a lock, so it is set before any client exists.
func init() { redis.SetLogger(newClientLogger(slog.Default)) }

type clientLogger struct {
	logger  func() *slog.Logger
	limiter *rate.Limiter
	dropped atomic.Int64
}

func newClientLogger(logger func() *slog.Logger) *clientLogger {
	return &clientLogger{logger: logger, limiter: rate.NewLimiter(rate.Every(logInterval), logBurstLines)}
}

func (l *clientLogger) Printf(ctx context.Context, format string, args ...any) {
	if !l.limiter.Allow() {
		l.dropped.Add(1)
		return
	}
	attributes := []any{"detail", fmt.Sprintf(format, args...)}
	if dropped := l.dropped.Swap(0); dropped > 0 {
		attributes = append(attributes, "lines_dropped", dropped)
	}
	l.logger().WarnContext(ctx, "Redis client", attributes...)
}
