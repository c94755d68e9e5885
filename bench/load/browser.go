package load

import (
	"context"
	"net"
	"time"

	"doorbuster/internal/visitor"
)

// Browser is one visitor's own connection, which it opens when it needs one. It also does what a load balancer would:
// when a server refuses the connection, it takes the next.
type Browser struct {
	// Addrs are the servers, and Server is the place in it of the one to try first.
	Addrs  []string
	Server int

	conn *Conn
}

// Do sends a request again if a connection that had been idle turns out to be closed, as browsers do.
func (b *Browser) Do(ctx context.Context, request visitor.Request) (response visitor.Response, err error) {
	for {
		reused := b.conn != nil
		if !reused {
			if err := b.dial(); err != nil {
				return response, err
			}
		}
		_ = b.conn.socket.SetDeadline(time.Now().Add(answerTimeout))
		response, err = b.conn.exchange(request.Target, []byte(request.Token), request.Body)
		if err != nil || b.conn.closing {
			b.Close()
		}
		if err == nil || !reused || ctx.Err() != nil {
			return response, err
		}
	}
}

func (b *Browser) dial() (err error) {
	dialer := net.Dialer{Timeout: answerTimeout, KeepAlive: -1}
	for range b.Addrs {
		var socket net.Conn
		if socket, err = dialer.Dial("tcp", b.Addrs[b.Server%len(b.Addrs)]); err == nil {
			b.conn = newConn(socket)
			return nil
		}
		b.Server++
	}
	return err
}

// Close hangs up. It leaves no port in TIME_WAIT, since one crowd takes most of those there are.
func (b *Browser) Close() {
	if b.conn != nil {
		_ = b.conn.socket.(*net.TCPConn).SetLinger(0)
		_ = b.conn.socket.Close()
		b.conn = nil
	}
}
