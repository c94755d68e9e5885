package testenv

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// ProcessOptions configures StartProcess.
type ProcessOptions struct {
	// Binary is the one from BuildBinary when empty. Another must take --listen and serve /readyz too.
	Binary string
	// Args come before --listen, which StartProcess adds.
	Args []string
	// Env holds NAME=value entries to add to Environment.
	Env []string
	// Dir is the working folder. When empty it is a temporary one, so that ./data is private too.
	Dir string
	// LogPath is the file that output is appended to. When empty it is a temporary one.
	LogPath string
}

// Process is a running doorbuster binary.
type Process struct {
	program program
	child   *child
	port    int
	temp    string
}

// StartProcess starts the binary on a free port and waits for /readyz. The caller must Close it.
func StartProcess(options ProcessOptions) (*Process, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	if options.Binary == "" {
		if options.Binary, err = BuildBinary(); err != nil {
			return nil, err
		}
	}
	temp, err := os.MkdirTemp("", "doorbuster-process-")
	if err != nil {
		return nil, err
	}
	p := &Process{port: port, temp: temp, program: program{
		path:         options.Binary,
		args:         slices.Concat(options.Args, []string{"--listen", loopback(port)}),
		env:          append(Environment(), options.Env...),
		dir:          cmp.Or(options.Dir, temp),
		log:          cmp.Or(options.LogPath, filepath.Join(temp, "output.log")),
		orphanSignal: syscall.SIGKILL,
	}}
	if err := p.Start(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Addr is the server's host and port.
func (p *Process) Addr() string { return loopback(p.port) }

// URL is the server's base address, without a trailing slash.
func (p *Process) URL() string { return "http://" + p.Addr() }

// Dir is the working folder.
func (p *Process) Dir() string { return p.program.dir }

// LogPath is the file that holds the standard output and standard error of every run.
func (p *Process) LogPath() string { return p.program.log }

// Output is all that the server has printed so far.
func (p *Process) Output() (string, error) {
	text, err := os.ReadFile(p.program.log)
	return string(text), err
}

// PID is the process ID of the latest run.
func (p *Process) PID() int { return p.child.process.Pid }

// Running reports whether the latest run has yet to exit.
func (p *Process) Running() bool { return p.child.running() }

// Start starts a stopped server with the same port, arguments and folder, and waits for /readyz.
func (p *Process) Start() (err error) {
	client := &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	p.child, err = p.program.serve(p.child, func() error {
		response, err := client.Get(p.URL() + "/readyz")
		if err != nil {
			return err
		}
		_ = response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("/readyz answers %s", response.Status)
		}
		return nil
	})
	return err
}

// Restart kills the server, if it still runs, and starts it again. For a clean restart call Stop first.
func (p *Process) Restart() error {
	if err := p.Kill(); err != nil {
		return err
	}
	return p.Start()
}

// Signal sends a signal and does not wait.
func (p *Process) Signal(signal os.Signal) error { return p.child.process.Signal(signal) }

// Freeze makes the server hang, with its connections open, until Thaw.
func (p *Process) Freeze() error { return freeze(p.child.process) }

// Thaw undoes Freeze.
func (p *Process) Thaw() error { return thaw(p.child.process) }

// Kill ends the server with SIGKILL and waits until it is gone.
func (p *Process) Kill() error { return p.child.stop(syscall.SIGKILL) }

// Stop sends SIGTERM and waits. Any exit status but 0 is an error.
func (p *Process) Stop() error {
	if err := p.child.stop(syscall.SIGTERM); err != nil {
		return err
	}
	return p.Wait()
}

// Wait waits for the server to exit. Any exit status but 0 is an error.
func (p *Process) Wait() error {
	select {
	case <-p.child.exited:
	case <-time.After(stopTimeout):
		return p.child.failure(fmt.Sprintf("still runs after %s", stopTimeout))
	}
	if p.child.err != nil {
		return p.child.failure(fmt.Sprintf("ended badly (%v)", p.child.err))
	}
	return nil
}

// PeakRSS is the most memory, in bytes, that the running server has held. It needs Linux.
func (p *Process) PeakRSS() (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0, fmt.Errorf("read VmHWM of process %d: %w", p.PID(), err)
	}
	return kibibytes << 10, nil
}

// Close kills the server and deletes its temporary folder.
func (p *Process) Close() {
	_ = p.Kill()
	_ = os.RemoveAll(p.temp)
}
