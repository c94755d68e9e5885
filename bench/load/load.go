// Package load is an HTTP load generator that is light enough to share two cores with the server.
package load

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// OK is the outcome of an answer without an error.
const OK = "OK"

const answerTimeout = 30 * time.Second

// Plan is one spell of load. It ends with its context, or when every buyer has had a turn.
type Plan struct {
	// Addrs are the servers, over which the connections are spread.
	Addrs       []string
	Connections int
	// Buyers are the numbers of the first buyer and of the one after the last.
	Buyers [2]int
	// Turn makes one buyer's requests.
	Turn func(c *Conn, buyer int) error
	// Duration, unless 0, ends it sooner. It runs from when all connections are open.
	Duration time.Duration
}

// Result is what the generator saw.
type Result struct {
	Began, Ended time.Time
	// Latencies holds the time that each answer took, by outcome.
	Latencies map[string][]time.Duration
	// LastOK is when the last answer without an error came.
	LastOK time.Time
}

// Count gives the number of answers with an outcome.
func (r Result) Count(outcome string) int { return len(r.Latencies[outcome]) }

// Percentile gives a latency among the answers with these outcomes.
func (r Result) Percentile(p int, outcomes ...string) time.Duration {
	var all []time.Duration
	for _, outcome := range outcomes {
		all = append(all, r.Latencies[outcome]...)
	}
	if slices.Sort(all); len(all) == 0 {
		return 0
	}
	return all[(len(all)-1)*p/100]
}

// Run opens the connections, and then keeps one request in flight on each.
func Run(ctx context.Context, plan Plan) (Result, error) {
	conns := make([]*Conn, plan.Connections)
	for i := range conns {
		socket, err := net.Dial("tcp", plan.Addrs[i%len(plan.Addrs)])
		if err != nil {
			return Result{}, err
		}
		defer socket.Close() //nolint:errcheck // Every answer has been read.
		conns[i] = &Conn{socket: socket, reader: bufio.NewReaderSize(socket, 2048), latencies: map[string]*[]time.Duration{}}
	}
	if plan.Duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, plan.Duration)
		defer cancel()
	}
	var next atomic.Int64
	next.Store(int64(plan.Buyers[0]))
	stop := context.AfterFunc(ctx, func() {
		next.Store(int64(plan.Buyers[1]))
		for _, c := range conns {
			_ = c.socket.SetDeadline(time.Now().Add(answerTimeout))
		}
	})
	defer stop()

	result := Result{Began: time.Now(), Latencies: map[string][]time.Duration{}}
	failures := make([]error, len(conns))
	var running sync.WaitGroup
	for i, c := range conns {
		running.Go(func() {
			for buyer := int(next.Add(1) - 1); buyer < plan.Buyers[1] && failures[i] == nil; buyer = int(next.Add(1) - 1) {
				failures[i] = plan.Turn(c, buyer)
			}
		})
	}
	running.Wait()
	result.Ended = time.Now()
	for i, c := range conns {
		if failures[i] != nil {
			return result, failures[i]
		}
		for outcome, latencies := range c.latencies {
			result.Latencies[outcome] = append(result.Latencies[outcome], *latencies...)
		}
		if c.lastOK.After(result.LastOK) {
			result.LastOK = c.lastOK
		}
	}
	return result, nil
}

// Conn is one keep-alive connection.
type Conn struct {
	socket    net.Conn
	reader    *bufio.Reader
	out, in   []byte
	latencies map[string]*[]time.Duration
	lastOK    time.Time
}

// Post sends a body that comes in parts. The answer is nil if it has an error, and is good until the next call.
func (c *Conn) Post(token []byte, parts ...[]byte) (answer []byte, err error) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	c.out = append(c.out[:0], "POST /graphql HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nAuthorization: Bearer "...)
	c.out = append(append(c.out, token...), "\r\nContent-Length: "...)
	c.out = append(strconv.AppendInt(c.out, int64(size), 10), "\r\n\r\n"...)
	for _, part := range parts {
		c.out = append(c.out, part...)
	}
	sent := time.Now()
	if _, err := c.socket.Write(c.out); err != nil {
		return nil, err
	}
	if err := c.read(); err != nil {
		return nil, fmt.Errorf("read an answer: %w", err)
	}
	now, outcome := time.Now(), Field(c.in, `"code":"`)
	if outcome == nil && bytes.Contains(c.in, []byte(`"id":"`)) {
		outcome, answer, c.lastOK = []byte(OK), c.in, now
	} else if outcome == nil {
		return nil, fmt.Errorf("an answer has neither an ID nor an error code: %s", c.in)
	}
	latencies := c.latencies[string(outcome)]
	if latencies == nil {
		latencies = new([]time.Duration)
		c.latencies[string(outcome)] = latencies
	}
	*latencies = append(*latencies, now.Sub(sent))
	return answer, nil
}

func (c *Conn) read() error {
	size := -1
	for {
		line, err := c.reader.ReadSlice('\n')
		if err != nil {
			return err
		}
		if value, found := bytes.CutPrefix(line, []byte("Content-Length: ")); found {
			size, _ = strconv.Atoi(string(bytes.TrimSpace(value)))
		} else if len(line) == len("\r\n") {
			break
		}
	}
	if size < 0 {
		body, err := io.ReadAll(httputil.NewChunkedReader(c.reader))
		_, end := c.reader.Discard(len("\r\n"))
		c.in = body
		return errors.Join(err, end)
	}
	c.in = slices.Grow(c.in[:0], size)[:size]
	_, err := io.ReadFull(c.reader, c.in)
	return err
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
