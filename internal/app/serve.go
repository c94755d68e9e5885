package app

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"doorbuster/internal/platform/connlimit"
	"doorbuster/internal/platform/stackpool"
)

// What a client may take. Uploads, exports and subscriptions set their own, longer times.
const (
	readTimeout  = 10 * time.Second
	writeTimeout = 40 * time.Second
	// idleTimeout outlasts the 60 seconds of most load balancers, which must be the side that hangs up.
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 32 << 10

	// stopTimeout is how long requests in flight get to finish. A purchase needs at most three seconds.
	stopTimeout = 15 * time.Second
)

// Past manyConnections the server is crowded, and requests take turns. That is where their stacks begin to be most of
// the server's memory, and their requests to get in each other's way.
const manyConnections = 2000

// Serve answers on listener and does the background work. When ctx ends it stops taking requests, finishes those in
// flight, and only then stops the background work, which so sees the last orders.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	listeners := map[*http.Server]net.Listener{}
	limited := connlimit.New(listener, a.Config.MaxConnections)
	crowded := func() bool { return limited.Open() > manyConnections }
	public := a.newServer(stackpool.Handler(a.handler, crowded, a.api.TakeTurn))
	listeners[public], public.ConnState = limited, limited.Track
	if len(a.certificates) > 0 {
		public.TLSConfig = &tls.Config{Certificates: a.certificates}
	}
	if a.private != nil {
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", a.Metrics.Handler())
		listeners[a.newServer(mux)] = a.private
	}

	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	defer stopBackground()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.Run(background) })
	for server, listener := range listeners {
		group.Go(func() error { return serve(server, listener) })
	}

	<-ctx.Done()
	a.Config.Log.Info("stopping")
	grace, cancel := context.WithTimeout(background, stopTimeout)
	defer cancel()
	group.Go(func() error { a.api.EndStreams(grace); return nil })
	for server := range listeners {
		if server.Shutdown(grace) != nil {
			a.Config.Log.Warn("cut off requests that were still running", "after", stopTimeout)
			_ = server.Close()
		}
	}
	stopBackground()
	return group.Wait()
}

// listenForMetrics takes the private address early, so that a clash is reported before the server says it is ready.
func (a *App) listenForMetrics() (err error) {
	if a.Config.MetricsListen == "" {
		return nil
	}
	if a.private, err = net.Listen("tcp", a.Config.MetricsListen); err != nil {
		return fmt.Errorf("cannot serve on --metrics-listen %s: %w", a.Config.MetricsListen, err)
	}
	a.closers = append(a.closers, func() error { _ = a.private.Close(); return nil }) // Serve has usually closed it.
	return nil
}

func (a *App) newServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(a.Config.Log.Handler(), slog.LevelWarn),
	}
}

func serve(server *http.Server, listener net.Listener) (err error) {
	if server.TLSConfig != nil {
		err = server.ServeTLS(listener, "", "")
	} else {
		err = server.Serve(listener)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
