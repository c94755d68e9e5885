package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql/introspection"
	"golang.org/x/sync/errgroup"
)

// besideReaders sells while 100 anonymous connections ask for the whole schema, over and over.
func besideReaders(r *round) (sample, error) {
	const readers = 100
	s, err := r.openSale(nil, 1, plenty)
	if err != nil {
		return sample{}, err
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: readers}}
	defer client.CloseIdleConnections()
	ctx, cancel := context.WithCancel(r.ctx)
	var group errgroup.Group
	var answers atomic.Int64
	for range readers {
		group.Go(func() error {
			for ; ; answers.Add(1) {
				if err := readSchema(ctx, client, r.servers[0].URL()); ctx.Err() != nil {
					return nil
				} else if err != nil {
					return err
				}
			}
		})
	}
	began := time.Now()
	measured, err := r.sell(s, r.plan(r.buying(s)))
	cancel()
	if err = errors.Join(err, group.Wait()); err != nil {
		return measured, err
	}
	measured.extra["schemas/s"] = float64(answers.Load()) / time.Since(began).Seconds()
	return measured, nil
}

func readSchema(ctx context.Context, client *http.Client, server string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server+"/graphql?query="+url.QueryEscape(introspection.Query), nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	answer, err := io.ReadAll(response.Body)
	if err == nil && !bytes.HasPrefix(answer, []byte(`{"data":{"__schema"`)) {
		err = fmt.Errorf("a reader got no schema: %.200s", answer)
	}
	return errors.Join(err, response.Body.Close())
}
