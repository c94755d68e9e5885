package connlimit

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// server holds a request for /hold until release is closed.
type server struct {
	t             *testing.T
	listener      *Listener
	held, release chan struct{}
}

func start(t *testing.T, limit int) *server {
	t.Parallel()
	inner, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &server{t: t, listener: New(inner, limit), held: make(chan struct{}), release: make(chan struct{})}
	web := &http.Server{ConnState: s.listener.Track, Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hold" {
			s.held <- struct{}{}
			<-s.release
		}
	})}
	go web.Serve(s.listener) //nolint:errcheck // It ends when it is closed.
	t.Cleanup(func() { _ = web.Close() })
	return s
}

func (s *server) dial(path string) net.Conn {
	c, err := net.Dial("tcp", s.listener.Addr().String())
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = c.Close() })
	require.NoError(s.t, c.SetDeadline(time.Now().Add(time.Minute)))
	if path != "" {
		_, err = io.WriteString(c, "GET "+path+" HTTP/1.1\r\nHost: test\r\n\r\n")
		require.NoError(s.t, err)
	}
	return c
}

func (s *server) expectAnswer(c net.Conn) {
	response, err := http.ReadResponse(bufio.NewReader(c), nil)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
}

func (s *server) expectClosed(c net.Conn) {
	_, err := c.Read(make([]byte, 1))
	require.ErrorIs(s.t, err, io.EOF)
}

func TestANewcomerTakesThePlaceOfAnIdleConnectionAndNeverOfABusyOne(t *testing.T) {
	s := start(t, 2)
	busy := s.dial("/hold")
	<-s.held
	idle := s.dial("/")
	s.expectAnswer(idle)
	s.expectAnswer(s.dial("/"))
	s.expectClosed(idle)
	close(s.release)
	s.expectAnswer(busy)
}

func TestAConnectionThatNeverSpeaksGivesWay(t *testing.T) {
	s := start(t, 1)
	silent := s.dial("")
	s.expectAnswer(s.dial("/"))
	s.expectClosed(silent)
}

func TestANewcomerWaitsWhileAllAreBusy(t *testing.T) {
	s := start(t, 1)
	busy := s.dial("/hold")
	<-s.held
	newcomer := s.dial("/hold")
	select {
	case <-s.held:
		t.Fatal("two connections were served at once")
	case <-time.After(3 * recheckEvery):
	}
	close(s.release)
	s.expectAnswer(busy)
	<-s.held
	s.expectAnswer(newcomer)
}
