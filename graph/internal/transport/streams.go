package transport

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"doorbuster/graph/internal/operation"
	"doorbuster/internal/domain"
)

const (
	// staffReserve is room past the limit on subscriptions, so that a crowd cannot keep staff from watching it.
	staffReserve = 500
	// recheckEvery and the time for which auth remembers a credential add up to less than five seconds.
	recheckEvery = 2 * time.Second
	// keepAliveEvery is well under the minute after which proxies drop a silent connection.
	keepAliveEvery = 20 * time.Second
	// sendTimeout is how long a subscriber may leave a message unread, once the network's buffers are full.
	sendTimeout = 10 * time.Second
)

var errFull = domain.NewError(domain.RateLimited, "request.subscriptionsFull")

// streams counts what stays open, and tells it when the server stops.
type streams struct {
	subscriptions, sockets openCount

	stopping context.Context
	stop     context.CancelFunc
}

func newStreams(limit int) *streams {
	s := &streams{}
	s.subscriptions.limit = int64(limit)
	s.sockets.limit = s.subscriptions.limit
	s.stopping, s.stop = context.WithCancel(context.Background())
	return s
}

// openCount counts what is open, up to a limit.
type openCount struct {
	limit int64
	taken atomic.Int64
}

func (s *openCount) take(staff bool) bool {
	limit := s.limit
	if staff {
		limit += staffReserve
	}
	for n := s.taken.Load(); n < limit; n = s.taken.Load() {
		if s.taken.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}

func (s *openCount) free() { s.taken.Add(-1) }

// Subscriptions counts those that are open.
func (s *Server) Subscriptions() int { return int(s.streams.subscriptions.taken.Load()) }

// EndStreams ends every subscription, in a way that tells clients to connect again. It waits for the WebSockets,
// which http.Server does not, since they may have mutations in flight.
func (s *Server) EndStreams(ctx context.Context) {
	const poll = 10 * time.Millisecond
	s.streams.stop()
	for s.streams.sockets.taken.Load() > 0 && ctx.Err() == nil {
		time.Sleep(poll)
	}
}

// subscribe is Runner.Subscribe within the limit on subscriptions.
func (r *request) subscribe(ctx context.Context, call *operation.Call, send func(*graphql.Response)) gqlerror.List {
	open := &r.server.streams.subscriptions
	if !open.take(r.Identity.IsStaff()) {
		return r.failure(ctx, errFull).Errors
	}
	defer open.free()
	return r.server.Runner.Subscribe(ctx, call, send)
}

// watch looks after a stream until ctx ends. It returns early with the error that has ended the caller's rights.
func (r *request) watch(ctx context.Context, keepAlive func()) error {
	beat := time.NewTicker(keepAliveEvery)
	defer beat.Stop()
	var recheck <-chan time.Time
	if r.Identity.Kind != domain.Anonymous {
		recheck = time.Tick(recheckEvery)
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-beat.C:
			keepAlive()
		case <-recheck:
			// An outage ends nothing: no news flows during one, and updates must resume after it.
			if err := r.recheck(ctx); domain.CodeOf(err) == domain.Unauthenticated {
				return err
			}
		}
	}
}

func (r *request) recheck(ctx context.Context) error {
	return r.server.Auth.Recheck(ctx, r.Identity)
}
