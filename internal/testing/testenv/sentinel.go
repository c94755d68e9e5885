package testenv

import (
	"fmt"
	"net/url"
	"strconv"
)

const sentinelMasterName = "doorbuster"

// Sentinel is a Redis master, its replica, and the Sentinel that watches them.
type Sentinel struct {
	// Nodes are the two data servers. The first starts as the master.
	Nodes []*RedisServer
	// Monitor is the Sentinel process.
	Monitor *RedisServer
}

// StartSentinel starts the three servers and waits until a failover could succeed. The options' Settings apply
// to the data servers. The caller must Close the result.
func StartSentinel(options RedisOptions) (*Sentinel, error) {
	s := &Sentinel{}
	if err := s.start(options); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Sentinel) start(options RedisOptions) error {
	certificate, err := options.newCertificate()
	if err != nil {
		return err
	}
	master, err := startRedis(options, certificate, nil)
	if err != nil {
		return err
	}
	s.Nodes = append(s.Nodes, master)
	replica, err := startRedis(options, certificate, []string{fmt.Sprint("replicaof 127.0.0.1 ", master.port)})
	if err != nil {
		return err
	}
	s.Nodes = append(s.Nodes, replica)
	// Sentinel asks the master for its replicas at once, and then only every ten seconds.
	if err := replica.awaitReply("master_link_status:up", "INFO", "replication"); err != nil {
		return err
	}

	s.Monitor, err = s.StartMonitor()
	if err != nil {
		return err
	}
	return s.Monitor.awaitReply("master-link-status ok", "SENTINEL", "REPLICAS", sentinelMasterName)
}

// StartMonitor starts one more Sentinel process, which URL does not list. The caller must Close it.
func (s *Sentinel) StartMonitor() (*RedisServer, error) {
	master := s.Nodes[0]
	directives := []string{
		fmt.Sprintf("sentinel monitor %s 127.0.0.1 %d 1", sentinelMasterName, master.port),
		"sentinel down-after-milliseconds " + sentinelMasterName + " 1000",
		"sentinel failover-timeout " + sentinelMasterName + " 5000",
	}
	if master.password != "" {
		directives = append(directives, "sentinel auth-pass "+sentinelMasterName+" "+strconv.Quote(master.password))
	}
	return startRedis(RedisOptions{Password: master.password}, master.certificate, directives, "--sentinel")
}

// URL is what --redis-url takes to follow the master.
func (s *Sentinel) URL() string {
	query := url.Values{}
	if s.Monitor.password != "" {
		query.Set("sentinel_password", s.Monitor.password)
	}
	return s.Monitor.location("+sentinel", s.Monitor.Addr(), "/"+sentinelMasterName, query)
}

// Master returns the node that Sentinel now names as the master.
func (s *Sentinel) Master() (*RedisServer, error) {
	reply, err := s.Monitor.Do("SENTINEL", "GET-MASTER-ADDR-BY-NAME", sentinelMasterName)
	if err != nil {
		return nil, err
	}
	for _, node := range s.Nodes {
		if fmt.Sprint(reply) == fmt.Sprintf("[127.0.0.1 %d]", node.port) {
			return node, nil
		}
	}
	return nil, fmt.Errorf("unknown master %v", reply)
}

// Failover kills the master and waits until Sentinel has promoted the other node. It returns the dead node,
// which rejoins as a replica if it is started again.
func (s *Sentinel) Failover() (*RedisServer, error) {
	old, err := s.Master()
	if err != nil {
		return nil, err
	}
	if err := old.Kill(); err != nil {
		return nil, err
	}
	return old, s.Monitor.child.await(func() error {
		master, err := s.Master()
		if master == old {
			return fmt.Errorf("the master is still %s", old.Addr())
		}
		return err
	})
}

// Close kills all three servers.
func (s *Sentinel) Close() {
	if s.Monitor != nil {
		s.Monitor.Close()
	}
	for _, node := range s.Nodes {
		node.Close()
	}
}
