package testenv

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

const (
	// Below the range from which systems take the ports of outgoing connections. One of those could
	// otherwise occupy a server's port while the server restarts.
	firstPort    = 12000
	portCount    = 20000
	portAttempts = 200
)

// reservations keeps the sockets reachable: the garbage collector would close them.
var reservations sync.Map

// FreePort returns a loopback TCP port that nothing listens on. No other call returns it, in any process,
// while this process lives: the UDP port of the same number is held as a marker.
func FreePort() (int, error) {
	var last error
	for range portAttempts {
		port := firstPort + rand.IntN(portCount)
		marker, err := net.ListenPacket("udp", loopback(port))
		if err != nil {
			last = err
			continue
		}
		listener, err := net.Listen("tcp", loopback(port))
		if err != nil {
			last = err
			_ = marker.Close()
			continue
		}
		reservations.Store(port, marker)
		return port, listener.Close()
	}
	return 0, fmt.Errorf("no free port after %d attempts: %w", portAttempts, last)
}

func loopback(port int) string {
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
}

func listening(addr string) error {
	conn, err := net.DialTimeout("tcp", addr, readyTimeout)
	if err != nil {
		return err
	}
	return conn.Close()
}
