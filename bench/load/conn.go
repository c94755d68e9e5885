package load

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"time"

	"doorbuster/internal/visitor"
)

// Conn is one keep-alive connection. It reads only what Go's own server writes: net/http's client would take as much
// of the two cores as the server does.
type Conn struct {
	socket  net.Conn
	reader  *bufio.Reader
	out, in []byte
	// closing is set once the server has said that it will hang up.
	closing   bool
	latencies map[string][]time.Duration
	lastOK    time.Time
}

func newConn(socket net.Conn) *Conn {
	return &Conn{socket: socket, reader: bufio.NewReaderSize(socket, 2048), latencies: map[string][]time.Duration{}}
}

// Post sends a body that comes in parts. The answer is nil if it has an error, and is good until the next call.
func (c *Conn) Post(token []byte, parts ...[]byte) (answer []byte, err error) {
	return c.Send("/graphql", token, parts...)
}

// Send is Post for any address. Without a body it is a GET, and without a token it is anonymous.
func (c *Conn) Send(target string, token []byte, parts ...[]byte) (answer []byte, err error) {
	sent := time.Now()
	response, err := c.exchange(target, token, parts...)
	if err != nil {
		return nil, err
	}
	now, outcome := time.Now(), OK
	if code := Field(response.Body, `"code":"`); code != nil {
		outcome = string(code)
	} else if refused := response.Refusal(); refused != nil {
		return nil, fmt.Errorf("an answer has no error code: %w", refused)
	} else {
		answer, c.lastOK = response.Body, now
	}
	c.latencies[outcome] = append(c.latencies[outcome], now.Sub(sent))
	return answer, nil
}

func (c *Conn) exchange(target string, token []byte, parts ...[]byte) (visitor.Response, error) {
	method, size := "GET ", 0
	for _, part := range parts {
		size += len(part)
	}
	if size > 0 {
		method = "POST "
	}
	c.out = append(append(c.out[:0], method...), target...)
	c.out = append(c.out, " HTTP/1.1\r\nHost: 127.0.0.1"...)
	if len(token) > 0 {
		c.out = append(append(c.out, "\r\nAuthorization: Bearer "...), token...)
	}
	if size > 0 {
		c.out = append(c.out, "\r\nContent-Type: application/json\r\nContent-Length: "...)
		c.out = strconv.AppendInt(c.out, int64(size), 10)
	}
	c.out = append(c.out, "\r\n\r\n"...)
	for _, part := range parts {
		c.out = append(c.out, part...)
	}
	if _, err := c.socket.Write(c.out); err != nil {
		return visitor.Response{}, err
	}
	response, err := c.read()
	if err != nil {
		return response, fmt.Errorf("read an answer: %w", err)
	}
	return response, nil
}

func (c *Conn) read() (response visitor.Response, err error) {
	size := -1
	for {
		line, err := c.reader.ReadSlice('\n')
		if err != nil {
			return response, err
		} else if len(line) == len("\r\n") {
			break
		}
		name, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		switch string(name) {
		case "HTTP/1.1":
			code, _, _ := bytes.Cut(value, []byte(" "))
			response.Status, _ = strconv.Atoi(string(code))
		case "Content-Length:":
			size, _ = strconv.Atoi(string(value))
		case "X-Poll-After-Ms:":
			ms, _ := strconv.Atoi(string(value))
			response.PollAfter = time.Duration(ms) * time.Millisecond
		case "Connection:":
			c.closing = string(value) == "close"
		}
	}
	if size < 0 {
		body := bytes.NewBuffer(c.in[:0])
		_, err = body.ReadFrom(httputil.NewChunkedReader(c.reader))
		_, end := c.reader.Discard(len("\r\n"))
		c.in, err = body.Bytes(), errors.Join(err, end)
	} else {
		c.in = slices.Grow(c.in[:0], size)[:size]
		_, err = io.ReadFull(c.reader, c.in)
	}
	response.Body = c.in
	return response, err
}

// Field gives the text between the first opening, such as `"id":"`, and the next quote, or nil.
func Field(json []byte, opening string) []byte {
	_, rest, found := bytes.Cut(json, []byte(opening))
	if !found {
		return nil
	}
	value, _, _ := bytes.Cut(rest, []byte{'"'})
	return value
}
