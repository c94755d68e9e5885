// Package load is an HTTP load generator that is light enough to share two cores with the server.
package load

import (
	"context"
	"net"
	"slices"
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
		conns[i] = newConn(socket)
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
			result.Latencies[outcome] = append(result.Latencies[outcome], latencies...)
		}
		if c.lastOK.After(result.LastOK) {
			result.LastOK = c.lastOK
		}
	}
	return result, nil
}
