package redisconn

import (
	"context"
	"crypto/rand"
	"reflect"
	"time"

	"github.com/alicebob/miniredis/v2"

	"doorbuster/internal/platform/periodic"
)

// expiryInterval is how often the embedded server's clock moves, and so how exactly its keys expire.
const expiryInterval = 100 * time.Millisecond

type embedded struct {
	server  *miniredis.Miniredis
	url     string
	stop    context.CancelFunc
	stopped chan struct{}
}

func startEmbedded() (*embedded, error) {
	server := miniredis.NewMiniRedis()
	password := rand.Text() // Other users of this machine can reach loopback.
	server.RequireAuth(password)
	if err := server.StartAddr("127.0.0.1:0"); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	e := &embedded{server: server, url: "redis://:" + password + "@" + server.Addr(), stop: stop, stopped: make(chan struct{})}
	go e.expireKeys(ctx)
	return e, nil
}

// expireKeys moves the server's clock: left alone, miniredis expires nothing.
func (e *embedded) expireKeys(ctx context.Context) {
	defer close(e.stopped)
	last := time.Now()
	periodic.Job{Every: expiryInterval, Pass: func(context.Context) error {
		now := time.Now()
		e.server.FastForward(now.Sub(last))
		last = now
		e.forgetKeyVersions()
		return nil
	}}.Run(ctx)
}

// forgetKeyVersions plugs a leak. For WATCH, miniredis keeps the name of every key that has ever existed, which
// here is a lock for each buyer of each voucher, and it offers no way to drop them. So WATCH must not be used.
func (e *embedded) forgetKeyVersions() {
	field := reflect.ValueOf(e.server.DB(0)).Elem().FieldByName("keyVersion")
	e.server.Lock()
	defer e.server.Unlock()
	reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(reflect.MakeMap(field.Type()))
}

func (e *embedded) close() {
	if e == nil {
		return
	}
	e.stop()
	<-e.stopped
	e.server.Close()
}
