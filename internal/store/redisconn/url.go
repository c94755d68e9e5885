package redisconn

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
)

type topology int

const (
	single topology = iota
	sentinel
	cluster
)

const maxPoolSize = 10_000

// target is a parsed Redis URL.
type target struct {
	topology                           topology
	addrs                              []string
	username, password                 string
	master                             string
	sentinelUsername, sentinelPassword string
	db                                 int
	poolSize                           int
	tls                                *tls.Config
}

// parseURL never quotes the URL in an error: in a malformed one, any part may be a piece of the password.
func parseURL(raw string) (*target, error) {
	t := &target{poolSize: defaultPoolSize}
	scheme, rest, _ := strings.Cut(strings.TrimSpace(raw), "://")
	scheme = strings.ToLower(scheme)
	switch scheme {
	case "redis", "rediss":
	case "redis+sentinel", "rediss+sentinel":
		t.topology = sentinel
	case "redis+cluster", "rediss+cluster":
		t.topology = cluster
	default:
		return nil, errors.New("it must start with redis://, redis+sentinel:// or redis+cluster://, or the same with rediss for TLS")
	}

	// net/url refuses a list of hosts, so it is shown the rest around a stand-in.
	end := strings.IndexAny(rest+"/", "/?#")
	start := strings.LastIndex(rest[:end], "@") + 1
	parsed, err := url.Parse("redis://" + rest[:start] + "host" + rest[end:])
	if err != nil || strings.Contains(rest, "#") || strings.Contains(parsed.Path, "@") {
		return nil, errors.New("percent-encode any of % / ? # @ and spaces in the password")
	}
	t.username = parsed.User.Username()
	t.password, _ = parsed.User.Password()
	if t.username != "" && t.password == "" {
		return nil, errors.New("it has a user but no password; write a password alone as :password@host")
	}
	if err := t.readHosts(rest[start:end]); err != nil {
		return nil, err
	}
	if err := t.readPath(parsed.Path); err != nil {
		return nil, err
	}
	return t, t.readParameters(parsed.RawQuery, strings.HasPrefix(scheme, "rediss"))
}

func (t *target) readHosts(list string) error {
	defaultPort := "6379"
	if t.topology == sentinel {
		defaultPort = "26379"
	}
	for entry := range strings.SplitSeq(list, ",") {
		parsed, err := url.Parse("redis://" + entry)
		if err != nil || parsed.Hostname() == "" {
			return errors.New("each server must be a host or host:port")
		}
		port := cmp.Or(parsed.Port(), defaultPort)
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return errors.New("a port must be from 1 to 65535")
		}
		t.addrs = append(t.addrs, net.JoinHostPort(parsed.Hostname(), port))
	}
	if t.topology == single && len(t.addrs) > 1 {
		return errors.New("several servers need redis+sentinel:// or redis+cluster://")
	}
	return nil
}

func (t *target) readPath(path string) error {
	path = strings.Trim(path, "/")
	if t.topology == sentinel {
		if t.master, path, _ = strings.Cut(path, "/"); t.master == "" {
			return errors.New("name the master after the sentinels, as in redis+sentinel://a,b,c/mymaster")
		}
	}
	db, err := strconv.ParseUint(cmp.Or(path, "0"), 10, 31)
	if err != nil {
		return errors.New("the database after the last slash must be a number")
	}
	if t.db = int(db); t.db != 0 && t.topology == cluster {
		return errors.New("a cluster has only database 0")
	}
	return nil
}

func (t *target) readParameters(rawQuery string, secure bool) error {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return errors.New("percent-encode the values of its parameters")
	}
	take := func(name string) string {
		defer query.Del(name)
		return query.Get(name)
	}
	if size := take("pool_size"); size != "" {
		if t.poolSize, err = strconv.Atoi(size); err != nil || t.poolSize < 1 || t.poolSize > maxPoolSize {
			return fmt.Errorf("pool_size must be from 1 to %d", maxPoolSize)
		}
	}
	if t.topology == sentinel {
		t.sentinelUsername, t.sentinelPassword = take("sentinel_username"), take("sentinel_password")
	}
	if secure {
		if t.tls, err = tlsConfig(take("ca_file"), take("cert_file"), take("key_file")); err != nil {
			return err
		}
		t.tls.ServerName = take("server_name")
	}
	if len(query) > 0 {
		return errors.New("it has a parameter that does not apply; there are pool_size, " +
			"with rediss also ca_file, cert_file, key_file and server_name, " +
			"and with +sentinel also sentinel_username and sentinel_password")
	}
	return nil
}

func tlsConfig(caFile, certFile, keyFile string) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile != "" {
		text, err := os.ReadFile(caFile)
		if err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("ca_file: %s holds no PEM certificate", caFile)
		}
	}
	if (certFile == "") != (keyFile == "") {
		return nil, errors.New("cert_file and key_file go together")
	}
	if certFile != "" {
		pair, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return nil, fmt.Errorf("cert_file and key_file: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
