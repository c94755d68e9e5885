package redisconn

import (
	"reflect"
	"strings"
	"testing"
)

// These URLs are only parsed; nothing connects to them.
func TestURLForms(t *testing.T) {
	for raw, want := range map[string]target{
		"redis://cache.example":     {addrs: []string{"cache.example:6379"}},
		" REDIS://[::1]:7000/2\n":   {addrs: []string{"[::1]:7000"}, db: 2},
		"redis://shop:a%2Fb@c@h/":   {addrs: []string{"h:6379"}, username: "shop", password: "a/b@c"},
		"redis://h?pool_size=5":     {addrs: []string{"h:6379"}, poolSize: 5},
		"redis+cluster://a:1,b,c:3": {topology: cluster, addrs: []string{"a:1", "b:6379", "c:3"}},
		"redis+sentinel://:p@a,[::1]:2/main/3?sentinel_username=u&sentinel_password=q": {
			topology: sentinel, addrs: []string{"a:26379", "[::1]:2"}, master: "main", db: 3,
			password: "p", sentinelUsername: "u", sentinelPassword: "q",
		},
	} {
		if want.poolSize == 0 {
			want.poolSize = defaultPoolSize
		}
		if got, err := parseURL(raw); err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%q gave %+v (%v), want %+v", raw, got, err, want)
		}
	}
}

func TestABadURLIsExplainedWithoutItsPassword(t *testing.T) {
	for raw, cause := range map[string]string{
		":s3cret@h:6379":                              "must start with",
		"http://:s3cret@h":                            "must start with",
		"redis://:s3cret%zz@h":                        "percent-encode",
		"redis://:s3cret/s3cret@h":                    "percent-encode",
		"redis://:s3cret#s3cret@h":                    "percent-encode",
		"redis://:s3cret?s3cret@h":                    "host or host:port",
		"redis://s3cret@h":                            "no password",
		"redis://:s3cret@":                            "host or host:port",
		"redis://:s3cret@h:70000":                     "65535",
		"redis://:s3cret@a,b":                         "several servers",
		"redis://:s3cret@h/-1":                        "must be a number",
		"redis://h?password=s3cret":                   "does not apply",
		"redis://:s3cret@h?ca_file=ca.pem":            "does not apply",
		"redis://:s3cret@h?pool_size=0":               "pool_size",
		"rediss://:s3cret@h?ca_file=missing.pem":      "missing.pem",
		"rediss://:s3cret@h?ca_file=url_test.go":      "no PEM certificate",
		"rediss://:s3cret@h?cert_file=cert.pem":       "go together",
		"redis+sentinel://h?sentinel_password=s3cret": "name the master",
		"redis+cluster://:s3cret@h/1":                 "only database 0",
	} {
		if _, err := parseURL(raw); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q gave %v, want %q and no password", raw, err, cause)
		}
	}
}
