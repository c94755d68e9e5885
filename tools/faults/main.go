// Command faults makes the fault run, first on PostgreSQL and Redis and then on the embedded stores, and prints its
// figures. It exits with 1 if a promise or a time limit was broken.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"doorbuster/internal/testing/faults"
)

// gcPercent trades memory for the CPU that the clients would take from the servers.
const gcPercent = 400

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "faults:", err)
		os.Exit(1)
	}
}

func run() error {
	seed := flag.Uint64("seed", 1, "fixes the order of the faults and the clients' choices")
	short := flag.Bool("short", false, "each kind of fault once, with times shown but not enforced")
	only := flag.String("only", "", "`servers` or embedded, instead of both")
	faultCount := flag.Int("faults", 0, "at least this many faults, instead of the usual number")
	requests := flag.Int("requests", 0, "at least this many requests, instead of the usual number")
	flag.Parse()
	forms, known := map[string][]bool{"": {false, true}, "servers": {false}, "embedded": {true}}[*only]
	if !known || flag.NArg() > 0 || *faultCount < 0 || *requests < 0 {
		flag.Usage()
		os.Exit(2)
	}
	debug.SetGCPercent(gcPercent)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var failure error
	for _, embedded := range forms {
		options := faults.Long(*seed, embedded)
		if *short {
			options = faults.Short(*seed, embedded)
		}
		if *faultCount > 0 {
			options.Faults = *faultCount
		}
		if *requests > 0 {
			options.Requests = *requests
		}
		title := map[bool]string{false: "Three servers on PostgreSQL and Redis", true: "One server on the embedded stores"}[embedded]
		fmt.Fprintf(os.Stderr, "%s: building and starting\n", title)
		report, err := faults.Run(ctx, options, os.Stderr)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		fmt.Printf("\n### %s, seed %d\n\n%s\n", title, *seed, report)
		if err != nil {
			return err
		}
		if len(report.Problems) > 0 {
			failure = errors.New("the run found problems")
		}
	}
	return failure
}
