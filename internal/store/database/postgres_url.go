package database

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/lib/pq"
)

// unsupportedSettings are libpq's client settings that lib/pq lacks. It would send them to the server, which refuses
// the connection.
var unsupportedSettings = []string{
	"channel_binding", "gssdelegation", "gssencmode", "gsslib", "keepalives", "keepalives_count", "keepalives_idle",
	"keepalives_interval", "oauth_client_id", "oauth_client_secret", "oauth_issuer", "oauth_scope", "replication",
	"require_auth", "requirepeer", "scram_client_key", "scram_server_key", "sslcertmode", "sslcompression", "sslcrl",
	"sslcrldir", "sslkeylogfile", "sslpassword", "tcp_user_timeout",
}

// unsupportedVariables are the same settings in the environment. lib/pq refuses to work while one is set.
var unsupportedVariables = []string{
	"PGCHANNELBINDING", "PGGSSDELEGATION", "PGGSSENCMODE", "PGGSSLIB", "PGKRBSRVNAME", "PGREALM", "PGREQUIREAUTH",
	"PGREQUIREPEER", "PGSSLCERTMODE", "PGSSLCOMPRESSION", "PGSSLCRL", "PGSSLCRLDIR",
}

// parsePostgresURL takes what psql takes: a URL, or keyword=value pairs. It warns of each setting that has no effect.
func parsePostgresURL(address string, log *slog.Logger) (pq.Config, error) {
	ignore := func(name string) {
		log.Warn("this PostgreSQL setting is not supported, and is ignored", "setting", name)
	}
	for _, name := range unsupportedVariables {
		if _, set := os.LookupEnv(name); set {
			ignore(name)
			_ = os.Unsetenv(name) // The name is a valid one.
		}
	}
	if value, set := os.LookupEnv("PGREQUIRESSL"); set {
		_ = os.Unsetenv("PGREQUIRESSL")
		if value == "1" && os.Getenv("PGSSLMODE") == "" {
			_ = os.Setenv("PGSSLMODE", string(pq.SSLModeRequire))
		}
	}

	pairs, err := keywordForm(address)
	var settings pq.Config
	if err == nil {
		if settings, err = pq.NewConfig(pairs); err != nil {
			// All text is UTF-8 here, whatever the terminal that the settings were written for.
			if settings, err = pq.NewConfig(pairs + " client_encoding=UTF8"); err == nil {
				ignore("client_encoding")
			}
		}
	}
	if malformed, ok := errors.AsType[*url.Error](err); ok {
		err = malformed.Err // The whole error would repeat the password.
	}
	if err != nil {
		return settings, fmt.Errorf("the database URL is not of the form postgres://user:password@host/name: %w", err)
	}

	for _, name := range unsupportedSettings {
		if _, given := settings.Runtime[name]; given {
			ignore(name)
			delete(settings.Runtime, name)
		}
	}
	if settings.Runtime["ssl"] == "true" || settings.Runtime["requiressl"] == "1" { // Older spellings of sslmode.
		settings.SSLMode = cmp.Or(settings.SSLMode, pq.SSLModeRequire)
	}
	delete(settings.Runtime, "ssl")
	delete(settings.Runtime, "requiressl")
	settings.SSLMode = cmp.Or(settings.SSLMode, pq.SSLModePrefer) // What psql does with the same URL.
	return settings, nil
}

// urlParts finds a URL's scheme and user, its hosts, and the rest.
var urlParts = regexp.MustCompile(`(?s)^(postgres(?:ql)?://(?:[^/?]*@)?)([^/?]*)(.*)$`)

// keywordForm turns a URL into keyword=value pairs. lib/pq's own conversion uses net/url on the hosts too, which
// refuses host1:port,host2:port and a socket's folder.
func keywordForm(address string) (string, error) {
	parts := urlParts.FindStringSubmatch(address)
	if parts == nil {
		return address, nil
	}
	location, err := url.Parse(parts[1] + "hosts" + parts[3])
	if err != nil {
		return "", err
	}
	hosts, ports, err := splitHosts(parts[2])
	if err != nil {
		return "", err
	}
	password, _ := location.User.Password()
	settings := map[string]string{"host": hosts, "port": ports, "user": location.User.Username(), "password": password,
		"dbname": strings.TrimPrefix(location.Path, "/")}
	for name, values := range location.Query() {
		settings[name] = values[0]
	}
	var pairs []string
	escape := strings.NewReplacer(`'`, `\'`, `\`, `\\`)
	for name, value := range settings {
		if value != "" {
			pairs = append(pairs, name+"='"+escape.Replace(value)+"'")
		}
	}
	return strings.Join(pairs, " "), nil
}

// splitHosts turns "a:1,b:2" into "a,b" and "1,2". A port that only the last host has is for them all.
func splitHosts(list string) (hosts, ports string, err error) {
	var names, numbers []string
	for entry := range strings.SplitSeq(list, ",") {
		name, number, err := net.SplitHostPort(entry)
		if err != nil {
			name, number = strings.Trim(entry, "[]"), ""
		}
		// The port is not repeated: in a URL with a stray slash, it is the start of the password.
		if name, err = url.PathUnescape(name); err != nil || strings.Trim(number, "0123456789") != "" {
			return "", "", errors.New("a host or its port is malformed")
		}
		names, numbers = append(names, name), append(numbers, number)
	}
	last := len(numbers) - 1
	if !slices.ContainsFunc(numbers[:last], func(number string) bool { return number != "" }) {
		return strings.Join(names, ","), numbers[last], nil
	}
	numbers[0] = cmp.Or(numbers[0], "5432") // lib/pq fills in the others.
	return strings.Join(names, ","), strings.Join(numbers, ","), nil
}
