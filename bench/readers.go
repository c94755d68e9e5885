package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql/introspection"
	"golang.org/x/sync/errgroup"

	"doorbuster/internal/apiclient"
)

// besideReaders sells while 100 anonymous connections ask for the whole schema, over and over.
func besideReaders(r *round) (sample, error) {
	const readers = 100
	s, err := r.openSale(nil, 1, plenty)
	if err != nil {
		return sample{}, err
	}
	client, err := apiclient.New(r.servers[0].URL(), readers, time.Minute)
	if err != nil {
		return sample{}, err
	}
	defer client.CloseIdle()
	ctx, cancel := context.WithCancel(r.ctx)
	var group errgroup.Group
	var answers atomic.Int64
	for range readers {
		group.Go(func() error {
			for ; ; answers.Add(1) {
				if err := client.Call(ctx, "", introspection.Query, nil, &struct{}{}); ctx.Err() != nil {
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
