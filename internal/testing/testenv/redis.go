package testenv

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"
)

// RedisOptions configures StartRedis.
type RedisOptions struct {
	// Password is required of clients, if set.
	Password string
	// TLS serves TLS only, with a self-signed certificate for 127.0.0.1.
	TLS bool
	// Settings are further redis.conf directives, each with its arguments as that file would have them.
	// By default nothing is saved, so a restarted server is empty.
	Settings map[string]string
}

// RedisServer is a private redis-server.
type RedisServer struct {
	program     program
	child       *child
	port        int
	password    string
	certificate *certificate
}

// StartRedis starts a single Redis server. The caller must Close it.
func StartRedis(options RedisOptions) (*RedisServer, error) {
	certificate, err := options.newCertificate()
	if err != nil {
		return nil, err
	}
	return startRedis(options, certificate, nil)
}

func (o RedisOptions) newCertificate() (*certificate, error) {
	if !o.TLS {
		return nil, nil
	}
	return selfSigned()
}

// startRedis takes the certificate apart from the options, because the members of a group share one.
func startRedis(options RedisOptions, certificate *certificate, directives []string, flags ...string) (*RedisServer, error) {
	path, err := exec.LookPath("redis-server")
	if err != nil {
		if path, err = exec.LookPath("valkey-server"); err != nil {
			return nil, errors.New("redis-server is not on the PATH: install Redis 7 or later, or Valkey")
		}
	}
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "doorbuster-redis-")
	if err != nil {
		return nil, err
	}
	r := &RedisServer{port: port, password: options.Password, certificate: certificate}
	r.program = program{
		path: path, args: append([]string{filepath.Join(dir, "redis.conf")}, flags...),
		dir: dir, log: filepath.Join(dir, "redis.log"), orphanSignal: syscall.SIGKILL,
	}
	if err = r.configure(options, directives); err == nil {
		err = r.Start()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *RedisServer) configure(options RedisOptions, directives []string) error {
	files := map[string][]byte{}
	lines := []string{"bind 127.0.0.1", `save ""`, "repl-diskless-sync-delay 0"}
	if r.certificate == nil {
		lines = append(lines, fmt.Sprint("port ", r.port))
	} else {
		files["cert.pem"], files["key.pem"] = r.certificate.certPEM, r.certificate.keyPEM
		lines = append(lines, "port 0", fmt.Sprint("tls-port ", r.port), "tls-cert-file cert.pem", "tls-key-file key.pem",
			"tls-ca-cert-file cert.pem", "tls-auth-clients optional", "tls-replication yes", "tls-cluster yes")
	}
	if r.password != "" {
		lines = append(lines, "requirepass "+strconv.Quote(r.password), "masterauth "+strconv.Quote(r.password))
	}
	lines = append(lines, directives...)
	for name, arguments := range options.Settings {
		lines = append(lines, name+" "+arguments)
	}
	files["redis.conf"] = []byte(strings.Join(lines, "\n") + "\n")
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(r.program.dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Addr is the server's host and port.
func (r *RedisServer) Addr() string { return loopback(r.port) }

// URL is what --redis-url takes to reach this server.
func (r *RedisServer) URL() string { return r.location("", r.Addr(), "", url.Values{}) }

func (r *RedisServer) location(kind, hosts, path string, query url.Values) string {
	location := url.URL{Scheme: "redis" + kind, Host: hosts, Path: path}
	if r.certificate != nil {
		location.Scheme = "rediss" + kind
		query.Set("ca_file", r.CAFile())
	}
	if r.password != "" {
		location.User = url.UserPassword("", r.password)
	}
	location.RawQuery = query.Encode()
	return location.String()
}

// CAFile is the path of the certificate that a TLS server presents, which is its own authority.
func (r *RedisServer) CAFile() string { return filepath.Join(r.program.dir, "cert.pem") }

// PID is the server's process ID.
func (r *RedisServer) PID() int { return r.child.process.Pid }

// Do runs one command, such as FLUSHALL, on a connection of its own, and returns the reply as RESP2 gives it.
func (r *RedisServer) Do(args ...any) (any, error) {
	options := &redis.Options{
		Addr: r.Addr(), Password: r.password, Protocol: 2, DisableIdentity: true,
		MaxRetries: -1, DialerRetries: 1, ReadTimeout: 30 * time.Second,
	}
	if r.certificate != nil {
		options.TLSConfig = &tls.Config{RootCAs: r.certificate.pool}
	}
	// Dialling first keeps go-redis from logging each refused connection while a server starts.
	if err := listening(r.Addr()); err != nil {
		return nil, err
	}
	client := redis.NewClient(options)
	defer func() { _ = client.Close() }()
	return client.Do(context.Background(), args...).Result()
}

// awaitReply waits until the printed reply to a command contains want.
func (r *RedisServer) awaitReply(want string, args ...any) error {
	return r.child.await(func() error {
		reply, err := r.Do(args...)
		if err == nil && !strings.Contains(fmt.Sprint(reply), want) {
			err = fmt.Errorf("%v lacks %q: %v", args, want, reply)
		}
		return err
	})
}

// Start starts a stopped server on the same port, and waits until it answers.
func (r *RedisServer) Start() (err error) {
	r.child, err = r.program.serve(r.child, func() error {
		_, err := r.Do("PING")
		return err
	})
	return err
}

// Stop shuts the server down cleanly.
func (r *RedisServer) Stop() error { return r.child.stop(syscall.SIGTERM) }

// Kill ends the server with SIGKILL.
func (r *RedisServer) Kill() error { return r.child.stop(syscall.SIGKILL) }

// Freeze makes the server hang, with its connections open, until Thaw.
func (r *RedisServer) Freeze() error { return freeze(r.child.process) }

// Thaw undoes Freeze.
func (r *RedisServer) Thaw() error { return thaw(r.child.process) }

// Close kills the server and deletes its folder.
func (r *RedisServer) Close() {
	_ = r.Kill()
	_ = os.RemoveAll(r.program.dir)
}
