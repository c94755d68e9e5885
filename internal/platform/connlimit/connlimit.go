// Package connlimit bounds an HTTP server's open connections. At the limit it makes room by closing one that is doing
// nothing. x/net's LimitListener would instead keep newcomers, staff among them, waiting behind idle connections.
package connlimit

import (
	"container/list"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// firstRequestGrace is how long a new connection may stay silent before it counts as idle.
	firstRequestGrace = time.Second
	recheckEvery      = 50 * time.Millisecond
)

// Listener needs its Track as the server's ConnState.
type Listener struct {
	net.Listener
	limit int
	// changed wakes an Accept that waits for room, and closed ends it.
	changed, closed chan struct{}
	closeOnce       sync.Once

	mu   sync.Mutex
	open int
	// silent connections have yet to send a request, and idle ones are between two. Each list has the oldest first.
	silent, idle list.List
}

// New keeps at most limit of inner's connections open, and one more that waits for a place.
func New(inner net.Listener, limit int) *Listener {
	return &Listener{Listener: inner, limit: limit, changed: make(chan struct{}, 1), closed: make(chan struct{})}
}

// Accept waits while every open connection is at work. Those behind wait in the kernel's queue, and take no file.
func (l *Listener) Accept() (net.Conn, error) {
	inner, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: inner, listener: l}
	for {
		admitted, spare := l.admit(c)
		if admitted {
			return c, nil
		}
		if spare != nil {
			_ = spare.Close()
			continue
		}
		select {
		case <-l.changed:
		case <-time.After(recheckEvery):
		case <-l.closed:
			_ = inner.Close()
			return nil, net.ErrClosed
		}
	}
}

// admit gives c a place if there is one, and otherwise names a connection that can be spared, if any can.
func (l *Listener) admit(c *conn) (admitted bool, spare *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open < l.limit {
		l.open++
		c.admitted = time.Now()
		c.moveTo(&l.silent)
		return true, nil
	}
	if oldest := l.silent.Front(); oldest != nil && time.Since(oldest.Value.(*conn).admitted) > firstRequestGrace {
		return false, oldest.Value.(*conn)
	}
	if oldest := l.idle.Front(); oldest != nil {
		return false, oldest.Value.(*conn)
	}
	return false, nil
}

// Track learns from the server which connections are idle.
func (l *Listener) Track(served net.Conn, state http.ConnState) {
	if secure, ok := served.(*tls.Conn); ok {
		served = secure.NetConn()
	}
	c := served.(*conn)
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case c.closed || state == http.StateNew:
	case state == http.StateIdle:
		c.moveTo(&l.idle)
		l.wake()
	default:
		c.moveTo(nil)
	}
}

// Open counts the connections.
func (l *Listener) Open() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.open
}

// Close stops listening, and leaves the open connections to the server.
func (l *Listener) Close() error {
	l.closeOnce.Do(func() { close(l.closed) })
	return l.Listener.Close()
}

func (l *Listener) wake() {
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// conn's own fields are guarded by its listener's mutex.
type conn struct {
	net.Conn
	listener *Listener
	admitted time.Time
	closed   bool
	list     *list.List
	place    *list.Element
}

// moveTo puts c at the end of a list, or in none.
func (c *conn) moveTo(to *list.List) {
	if c.list != nil {
		c.list.Remove(c.place)
	}
	if c.list = to; to != nil {
		c.place = to.PushBack(c)
	}
}

func (c *conn) Close() error {
	err := c.Conn.Close()
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	if !c.closed {
		c.closed = true
		c.moveTo(nil)
		l.open--
		l.wake()
	}
	return err
}

// CloseWrite is how net/http lets a client read a refusal of a body that it is still sending.
func (c *conn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
