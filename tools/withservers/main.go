// Command withservers runs a command with a private PostgreSQL server named in DOORBUSTER_TEST_DATABASE_URL,
// which turns on the tests that need real servers:
//
//	go run ./tools/withservers go test ./internal/sales
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"doorbuster/internal/testing/testenv"
)

const (
	// Enough for the pools of every test that runs at once.
	maxConnections = 1000
	stopGrace      = 10 * time.Second
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: withservers COMMAND [ARGUMENT...]")
		os.Exit(2)
	}
	err := run(os.Args[1], os.Args[2:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(1, exit.ExitCode()))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "withservers:", err)
		os.Exit(1)
	}
}

func run(name string, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	postgres, err := testenv.StartPostgres(testenv.PostgresOptions{MaxConnections: maxConnections})
	if err != nil {
		return err
	}
	defer postgres.Close()

	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), testenv.DatabaseURLVariable+"="+postgres.URL())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopGrace
	return cmd.Run()
}
