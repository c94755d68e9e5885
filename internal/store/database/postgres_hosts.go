package database

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	"github.com/lib/pq"
)

const (
	// connectTimeout is for a server that is running, and startTimeout for one that is starting.
	connectTimeout = 2500 * time.Millisecond
	startTimeout   = 10 * time.Second
	// hostHeadStart is how long one host may stay silent before the next is tried beside it.
	hostHeadStart = 300 * time.Millisecond
)

// postgresServers finds the writable server among a URL's hosts. lib/pq tries them one after another, so a silent
// first host would use up the whole deadline.
type postgresServers struct {
	// hosts has the settings for each host alone.
	hosts        []pq.Config
	startTimeout time.Duration
	// lastGood is the index of the host to try first.
	lastGood atomic.Int64
}

func newPostgresServers(cfg Config) (*postgresServers, error) {
	settings, err := parsePostgresURL(cfg.URL, cfg.Log)
	if err != nil {
		return nil, err
	}
	if !cfg.ReadOnly {
		switch settings.TargetSessionAttrs {
		case pq.TargetSessionAttrsReadOnly, pq.TargetSessionAttrsStandby, pq.TargetSessionAttrsPreferStandby:
			cfg.Log.Warn("this PostgreSQL setting is ignored, since the shop must write", "setting", "target_session_attrs")
		}
		settings.TargetSessionAttrs = pq.TargetSessionAttrsReadWrite
	} else if settings.TargetSessionAttrs == pq.TargetSessionAttrsPreferStandby {
		settings.TargetSessionAttrs = pq.TargetSessionAttrsAny // lib/pq would try for ever while no host answers.
	}
	s := &postgresServers{startTimeout: cmp.Or(max(settings.ConnectTimeout, 0), startTimeout)}
	first := pq.ConfigMultihost{Host: settings.Host, Hostaddr: settings.Hostaddr, Port: settings.Port}
	for _, host := range append([]pq.ConfigMultihost{first}, settings.Multi...) {
		alone := settings.Clone()
		alone.Host, alone.Hostaddr, alone.Port, alone.Multi, alone.ConnectTimeout = host.Host, host.Hostaddr, host.Port, nil, 0
		s.hosts = append(s.hosts, alone)
	}
	if settings.LoadBalanceHosts == pq.LoadBalanceHostsRandom {
		s.lastGood.Store(rand.Int64N(int64(len(s.hosts))))
	}
	return s, nil
}

// plainConnector makes connections with no deadline and no settings, for a migration or a move.
func (s *postgresServers) plainConnector() connector {
	return func(ctx context.Context) (driver.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, s.startTimeout)
		defer cancel()
		opened, socket, err := s.connect(ctx)
		if err == nil {
			_ = socket.SetDeadline(time.Time{}) // On a closed socket, the first call fails.
		}
		return opened, err
	}
}

// attempt is the outcome of connecting to one host.
type attempt struct {
	host   int
	conn   driver.Conn
	socket net.Conn
	err    error
}

// connect gives the first connection that any host accepts. The caller must end ctx afterwards, to stop the others.
func (s *postgresServers) connect(ctx context.Context) (driver.Conn, net.Conn, error) {
	first, results, finished := int(s.lastGood.Load()), make(chan attempt), make(chan struct{})
	defer close(finished)
	var failures []error
	for started := 0; len(failures) < len(s.hosts); {
		var tryNext <-chan time.Time
		if started < len(s.hosts) {
			host := (first + started) % len(s.hosts)
			go func() {
				result := s.connectTo(ctx, host)
				select {
				case results <- result:
				case <-finished:
					if result.err == nil {
						_ = result.conn.Close()
					}
				}
			}()
			started, tryNext = started+1, time.After(hostHeadStart)
		}
		select {
		case <-tryNext:
		case result := <-results:
			if result.err == nil {
				s.lastGood.Store(int64(result.host))
				return result.conn, result.socket, nil
			}
			host := s.hosts[result.host]
			failures = append(failures, fmt.Errorf("%s:%d: %w", host.Host, host.Port, result.err))
		}
	}
	return nil, nil, &connectError{errors.Join(failures...)}
}

func (s *postgresServers) connectTo(ctx context.Context, host int) attempt {
	inner, err := pq.NewConnectorConfig(s.hosts[host])
	if err != nil {
		return attempt{host: host, err: err}
	}
	dialer := &socketDialer{}
	inner.Dialer(dialer)
	opened, err := inner.Connect(ctx)
	dialer.connected = true
	if err != nil && dialer.socket != nil {
		_ = dialer.socket.Close()
	}
	return attempt{host: host, conn: opened, socket: dialer.socket, err: err}
}

// socketDialer keeps the socket that it dials, and bounds the handshake on it.
type socketDialer struct {
	socket net.Conn
	// connected is set after the handshake. lib/pq then dials only to cancel a query.
	connected bool
}

func (d *socketDialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	if !d.connected {
		if d.socket != nil {
			_ = d.socket.Close() // lib/pq leaves it open when it tries again without TLS.
		}
		d.socket = socket
	}
	deadline, _ := ctx.Deadline()
	return socket, socket.SetDeadline(deadline)
}

// pq.Dialer asks for these two, but lib/pq calls DialContext in their place.

func (d *socketDialer) Dial(network, address string) (net.Conn, error) {
	return d.DialContext(context.Background(), network, address)
}

func (d *socketDialer) DialTimeout(network, address string, _ time.Duration) (net.Conn, error) {
	return d.Dial(network, address)
}
