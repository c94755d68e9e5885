package main

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"time"
)

const addedDelay = 2 * time.Millisecond

// delayCmd is a proxy that adds addedDelay to each round trip. It is a process of its own, or its timers would wait
// behind the load generator. Toxiproxy cannot do this as cheaply.
type delayCmd struct {
	Listen string
	// Route maps the addresses to listen on to their targets.
	Route map[string]string
}

func (c *delayCmd) Run(ctx context.Context) error {
	for from, to := range c.Route {
		listener, err := net.Listen("tcp", from)
		if err != nil {
			return err
		}
		go func() {
			for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
				go relay(client, to)
			}
		}()
	}
	ready := &http.Server{Addr: c.Listen, Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), ReadHeaderTimeout: time.Second}
	context.AfterFunc(ctx, func() { _ = ready.Close() })
	return ready.ListenAndServe()
}

func relay(client net.Conn, target string) {
	defer client.Close() //nolint:errcheck // Either side may have closed it.
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	type chunk struct {
		data []byte
		due  time.Time
	}
	inFlight := make(chan chunk, 1024)
	go func() {
		defer close(inFlight)
		buffer := make([]byte, 64<<10)
		for n, err := client.Read(buffer); err == nil; n, err = client.Read(buffer) {
			inFlight <- chunk{bytes.Clone(buffer[:n]), time.Now().Add(addedDelay)}
		}
	}()
	go func() {
		for c := range inFlight {
			time.Sleep(time.Until(c.due))
			_, _ = server.Write(c.data)
		}
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}
