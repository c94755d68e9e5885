package redisconn

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/internal/testing/testenv"
)

// writeAll writes keys that fall on all three nodes of a cluster, singly and in a pipeline.
func writeAll(t *testing.T, conn *Conn) func() error {
	return func() error {
		pipeline := conn.Pipeline()
		for _, key := range []string{"a", "b", "c"} {
			if err := conn.Incr(t.Context(), key).Err(); err != nil {
				return err
			}
			pipeline.Incr(t.Context(), key)
		}
		_, err := pipeline.Exec(t.Context())
		return err
	}
}

// allFail makes more calls at once than the pool has connections, and wants each to end in an error.
func allFail(t *testing.T, conn *Conn) {
	t.Helper()
	start := time.Now()
	var group sync.WaitGroup
	for range 3 * defaultPoolSize {
		group.Go(func() {
			if writeAll(t, conn)() == nil {
				t.Error("a call succeeded during the outage")
			}
		})
	}
	group.Wait()
	t.Logf("all calls had failed after %s", time.Since(start).Round(time.Millisecond))
}

// hears returns a condition that holds while a subscription made now gets what is published.
func hears(t *testing.T, conn *Conn) func() error {
	subscription := conn.Subscribe(t.Context(), "news")
	t.Cleanup(func() { _ = subscription.Close() })
	messages, sent := subscription.Channel(), 0
	return func() error {
		sent++
		if err := conn.Publish(t.Context(), "news", sent).Err(); err != nil {
			return err
		}
		for {
			select {
			case message := <-messages:
				if message.Payload == fmt.Sprint(sent) {
					return nil
				}
			case <-time.After(200 * time.Millisecond):
				return errors.New("no message")
			}
		}
	}
}

func TestCallsFailWhileRedisIsAwayAndWorkOnItsReturn(t *testing.T) {
	t.Parallel()
	type action = func(*testenv.RedisServer) error
	for name, outage := range map[string]struct{ begin, end action }{
		"killed": {(*testenv.RedisServer).Kill, (*testenv.RedisServer).Start},
		"hung":   {(*testenv.RedisServer).Freeze, (*testenv.RedisServer).Thaw},
	} {
		for _, secure := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s TLS %t", name, secure), func(t *testing.T) {
				t.Parallel()
				server := startRedis(t, testenv.RedisOptions{TLS: secure})
				conn := open(t, server.URL())
				subscribed := hears(t, conn)
				eventually(t, "subscribed", subscribed)

				check(t, outage.begin(server))
				allFail(t, conn)
				check(t, outage.end(server))
				eventually(t, "writing again", writeAll(t, conn))
				eventually(t, "subscribed again", subscribed)
			})
		}
	}
}

func TestATimedOutCommandIsNotSentAgain(t *testing.T) {
	t.Parallel()
	server := startRedis(t, testenv.RedisOptions{})
	conn := open(t, server.URL())
	check(t, server.Freeze())
	if conn.Incr(t.Context(), "count").Err() == nil {
		t.Fatal("a frozen server answered")
	}
	check(t, server.Thaw())
	eventually(t, "the one increment has arrived", func() error {
		if count, err := server.Do("GET", "count"); count != "1" {
			return fmt.Errorf("the count is %v (%v)", count, err)
		}
		return nil
	})
}

func startSentinel(t *testing.T, options testenv.RedisOptions) *testenv.Sentinel {
	testenv.RequireServers(t)
	group, err := testenv.StartSentinel(options)
	check(t, err)
	t.Cleanup(group.Close)
	return group
}

func TestSentinelFailoverIsFollowed(t *testing.T) {
	t.Parallel()
	group := startSentinel(t, testenv.RedisOptions{TLS: true, Password: awkwardPassword})
	conn := open(t, group.URL())
	subscribed := hears(t, conn)
	eventually(t, "subscribed", subscribed)

	_, err := group.Failover()
	check(t, err)
	eventually(t, "writing to the new master", writeAll(t, conn))
	eventually(t, "subscribed again", subscribed)
}

func TestAHungSentinelIsPassedOver(t *testing.T) {
	t.Parallel()
	group := startSentinel(t, testenv.RedisOptions{})
	second, err := group.StartMonitor()
	check(t, err)
	t.Cleanup(second.Close)

	check(t, second.Freeze()) // So the client settles on the first.
	conn := open(t, strings.Replace(group.URL(), group.Monitor.Addr(), group.Monitor.Addr()+","+second.Addr(), 1))
	check(t, second.Thaw())
	check(t, group.Monitor.Freeze())
	_, err = group.Nodes[0].Do("CLIENT", "KILL", "TYPE", "normal")
	check(t, err)
	eventually(t, "writing again", writeAll(t, conn))
}

func TestClusterIsUsedWholeAndSurvivesANodeOutage(t *testing.T) {
	t.Parallel()
	testenv.RequireServers(t)
	group, err := testenv.StartCluster(testenv.RedisOptions{TLS: true, Password: awkwardPassword})
	check(t, err)
	t.Cleanup(group.Close)
	conn := open(t, group.URL())
	plain := open(t, group.Nodes[0].URL())
	eventually(t, "writing through a plain URL", writeAll(t, plain))
	if _, sharded := plain.UniversalClient.(*redis.ClusterClient); !sharded {
		t.Error("a plain URL of a cluster's node was not used as a cluster")
	}

	eventually(t, "writing", writeAll(t, conn))
	for _, node := range group.Nodes {
		if keys, err := node.Do("DBSIZE"); keys != int64(1) {
			t.Errorf("%s holds %v keys (%v), want 1", node.Addr(), keys, err)
		}
	}
	limiterCountsAcrossServers(t, conn)

	check(t, group.Nodes[1].Freeze())
	allFail(t, conn)
	if conn.probe(t.Context()) == nil {
		t.Error("the probe missed a hung node")
	}
	check(t, group.Nodes[1].Kill())
	check(t, group.Nodes[1].Start())
	eventually(t, "writing again", writeAll(t, conn))
}
