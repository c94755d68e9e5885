package testenv

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	// Generous, because a loaded machine must not fail a test.
	readyTimeout = 2 * time.Minute
	stopTimeout  = time.Minute
	pollInterval = 15 * time.Millisecond
	logTailBytes = 8 << 10
)

// account is a user other than the caller to run a program as.
type account struct{ uid, gid uint32 }

// program describes a server that can be started again and again.
type program struct {
	path string
	args []string
	env  []string // nil inherits the caller's
	dir  string
	log  string
	as   *account
	// orphanSignal reaches the server when this process dies, on systems that can do so.
	orphanSignal syscall.Signal
}

// child is one run of a program.
type child struct {
	program
	process *os.Process
	exited  chan struct{}
	err     error // set before exited is closed
}

func (p program) start() (*child, error) {
	output, err := os.OpenFile(p.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }()

	cmd := exec.Command(p.path, p.args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, p.env, output, output
	cmd.SysProcAttr = p.attributes()

	c := &child{program: p, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends orphanSignal when the starting thread ends, so keep the thread while the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		c.process = cmd.Process
		started <- err
		if err == nil {
			c.err = cmd.Wait()
			close(c.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", p.path, err)
	}
	return c, nil
}

// serve starts the program in place of previous, which may be nil, and waits until ready succeeds.
// It returns previous with any error, so that the caller always holds a child that it can stop.
func (p program) serve(previous *child, ready func() error) (*child, error) {
	if previous.running() {
		return previous, fmt.Errorf("%s is already running", filepath.Base(p.path))
	}
	c, err := p.start()
	if err != nil {
		return previous, err
	}
	if err := c.await(ready); err != nil {
		_ = c.stop(p.orphanSignal)
		return previous, err
	}
	return c, nil
}

func (c *child) running() bool {
	if c == nil {
		return false
	}
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

// await polls until condition succeeds. It gives up as soon as the child exits.
func (c *child) await(condition func() error) error {
	deadline := time.After(readyTimeout)
	for {
		err := condition()
		if err == nil {
			return nil
		}
		select {
		case <-c.exited:
			return c.failure(fmt.Sprintf("exited before it was ready (%v)", c.err))
		case <-deadline:
			return c.failure(fmt.Sprintf("was not ready after %s (%v)", readyTimeout, err))
		case <-time.After(pollInterval):
		}
	}
}

// stop sends the signal and waits for the child to exit. A child that has already exited is no error.
func (c *child) stop(signal os.Signal) error {
	if !c.running() {
		return nil
	}
	if err := c.process.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		_ = c.process.Kill() // Windows knows no other signal.
	}
	_ = thaw(c.process) // A frozen process would never act on the signal.
	select {
	case <-c.exited:
		return nil
	case <-time.After(stopTimeout):
		_ = c.process.Kill()
		<-c.exited
		return c.failure(fmt.Sprintf("was killed, %s after the signal %q", stopTimeout, signal))
	}
}

func (c *child) failure(what string) error {
	return fmt.Errorf("%s %s; its output ends:\n%s", filepath.Base(c.path), what, tail(c.log))
}

func tail(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(text[max(0, len(text)-logTailBytes):])
}
