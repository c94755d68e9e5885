package testenv

import (
	"fmt"
	"net/url"
	"strings"
)

const (
	clusterNodes = 3
	clusterSlots = 16384
)

// Cluster is a Redis Cluster of three masters, each with a third of the slots.
type Cluster struct {
	// Nodes are in the order of their slots. A node that is started again rejoins, empty.
	Nodes []*RedisServer
}

// StartCluster starts the nodes and waits until each of them takes commands. The caller must Close the result.
func StartCluster(options RedisOptions) (*Cluster, error) {
	c := &Cluster{}
	if err := c.start(options); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) start(options RedisOptions) error {
	certificate, err := options.newCertificate()
	if err != nil {
		return err
	}
	for i := range clusterNodes {
		busPort, err := FreePort()
		if err != nil {
			return err
		}
		node, err := startRedis(options, certificate, []string{
			"cluster-enabled yes", fmt.Sprint("cluster-port ", busPort), "cluster-announce-ip 127.0.0.1",
		})
		if err != nil {
			return err
		}
		first, last := i*clusterSlots/clusterNodes, (i+1)*clusterSlots/clusterNodes-1
		earlier := c.Nodes
		c.Nodes = append(c.Nodes, node)
		if _, err := node.Do("CLUSTER", "ADDSLOTSRANGE", first, last); err != nil {
			return err
		}
		for _, other := range earlier {
			if _, err := other.Do("CLUSTER", "MEET", "127.0.0.1", node.port, busPort); err != nil {
				return err
			}
		}
	}
	return c.AwaitHealthy()
}

// AwaitHealthy waits until every node reports that the cluster takes commands.
func (c *Cluster) AwaitHealthy() error {
	for _, node := range c.Nodes {
		if err := node.awaitReply("cluster_state:ok", "CLUSTER", "INFO"); err != nil {
			return err
		}
	}
	return nil
}

// URL is what --redis-url takes to reach the cluster.
func (c *Cluster) URL() string {
	var hosts []string
	for _, node := range c.Nodes {
		hosts = append(hosts, node.Addr())
	}
	return c.Nodes[0].location("+cluster", strings.Join(hosts, ","), "", url.Values{})
}

// Close kills all nodes.
func (c *Cluster) Close() {
	for _, node := range c.Nodes {
		node.Close()
	}
}
