package faults

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/stripetest"
	"doorbuster/internal/testing/testenv"
)

const serverCount = 3

// server is one Doorbuster process.
type server struct {
	*testenv.Process
	// away takes the server out of the clients' rotation, as a load balancer's health check would.
	away atomic.Bool
	// control keeps a thaw from meeting a restart.
	control sync.Mutex
}

// rig is the processes of one run. All are private, and on loopback.
type rig struct {
	binary, dir         string
	jwtSecret, ownerKey string
	database            database.Config
	// commandEnv points the binary's other commands at the stores, past the proxies.
	commandEnv          []string
	postgres            *testenv.PostgresServer
	redis               *testenv.RedisServer
	toPostgres, toRedis *network
	stripe              *stripetest.Server
	stripeEnv           []string
	servers             []*server
	closers             []func()
}

func (r *rig) start(options Options) (err error) {
	if r.binary, err = testenv.BuildBinary(); err != nil {
		return err
	}
	if r.dir, err = os.MkdirTemp("", "doorbuster-faults-"); err != nil {
		return err
	}
	r.closers = append(r.closers, func() { _ = os.RemoveAll(r.dir) })
	r.jwtSecret = rand.Text() + rand.Text()
	r.stripeEnv = r.startStripe(options.Seed)
	if options.Embedded {
		r.database.DataDir = filepath.Join(r.dir, "data")
		r.commandEnv = []string{"DOORBUSTER_DATA_DIR=" + r.database.DataDir}
		err = r.addServer(r.commandEnv)
	} else {
		err = r.startShared(options)
	}
	if err != nil {
		return err
	}
	r.ownerKey, err = r.command("key", "create", "--name", "faults", "--role", "owner")
	return err
}

func (r *rig) startShared(options Options) (err error) {
	// Frequent checkpoints keep each crash recovery short.
	settings := map[string]string{"max_wal_size": "64MB", "min_wal_size": "32MB"}
	if r.postgres, err = testenv.StartPostgres(testenv.PostgresOptions{Durable: options.Durable, Settings: settings}); err != nil {
		return err
	}
	r.closers = append(r.closers, r.postgres.Close)
	if r.database.URL, err = r.postgres.NewDatabase(); err != nil {
		return err
	}
	closed, closeNetworks := context.WithCancel(context.Background())
	r.closers = append(r.closers, closeNetworks)
	r.toPostgres = &network{upstream: r.postgres.Addr(), closed: closed}
	redisURL := options.redisURL
	if redisURL == "" {
		if r.redis, err = testenv.StartRedis(testenv.RedisOptions{}); err != nil {
			return err
		}
		r.closers = append(r.closers, r.redis.Close)
		r.toRedis, redisURL = &network{upstream: r.redis.Addr(), closed: closed}, r.redis.URL()
	}
	r.commandEnv = []string{"DOORBUSTER_DATABASE_URL=" + r.database.URL, "DOORBUSTER_REDIS_URL=" + redisURL}

	for i := range serverCount {
		env := strings.Join(r.commandEnv, "\n")
		for _, n := range []*network{r.toPostgres, r.toRedis} {
			if n == nil {
				continue
			}
			addr, err := n.listen(i)
			if err != nil {
				return err
			}
			env = strings.Replace(env, n.upstream, addr, 1)
		}
		if err := r.addServer(strings.Split(env, "\n")); err != nil {
			return err
		}
	}
	return nil
}

func (r *rig) addServer(env []string) error {
	process, err := testenv.StartProcess(testenv.ProcessOptions{
		Binary: r.binary,
		Args:   []string{"serve", "--webhook-allow-private"},
		Env:    slices.Concat([]string{"DOORBUSTER_JWT_SECRET=" + r.jwtSecret}, r.stripeEnv, env),
	})
	if err != nil {
		return err
	}
	r.servers, r.closers = append(r.servers, &server{Process: process}), append(r.closers, process.Close)
	return nil
}

// command runs another of the binary's commands on the run's database, and gives its standard output.
func (r *rig) command(args ...string) (string, error) {
	cmd := exec.Command(r.binary, args...)
	cmd.Dir, cmd.Env = r.dir, append(testenv.Environment(), r.commandEnv...)
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("doorbuster %s: %w\n%s%s", args[0], err, output, exit.Stderr)
	}
	return strings.TrimSpace(string(output)), err
}

func (r *rig) close() {
	for i := len(r.closers) - 1; i >= 0; i-- {
		r.closers[i]()
	}
}

// present lists the servers in the rotation, or all of them if none is.
func (r *rig) present() []*server {
	list := make([]*server, 0, len(r.servers))
	for _, s := range r.servers {
		if !s.away.Load() {
			list = append(list, s)
		}
	}
	if len(list) == 0 {
		return r.servers
	}
	return list
}

// crash sends SIGKILL, runs whileDead, and starts the server again.
func (s *server) crash(whileDead func()) error {
	s.control.Lock()
	defer s.control.Unlock()
	if !s.Running() {
		return fmt.Errorf("a server ended by itself: %w", s.Wait())
	}
	if err := s.Kill(); err != nil {
		return err
	}
	s.away.Store(true)
	defer s.away.Store(false)
	whileDead()
	return s.Start()
}

// keepLogs copies the servers' output to a folder that outlives the run.
func (r *rig) keepLogs() (string, error) {
	dir, err := os.MkdirTemp("", "doorbuster-fault-logs-")
	for i, s := range r.servers {
		if err == nil {
			var text string
			text, err = s.Output()
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, fmt.Sprintf("server-%d.log", i+1)), []byte(text), 0o600))
		}
	}
	return dir, err
}
