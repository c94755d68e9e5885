package testenv

import (
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// StripeMock returns the URL of a private stripe-mock that stops when the test ends. Without one it skips the test.
func StripeMock(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("stripe-mock")
	if err != nil {
		t.Skip("needs stripe-mock on the PATH: run scripts/test")
	}
	port, err := FreePort()
	if err != nil {
		t.Fatal(err)
	}
	// It listens on every interface unless it is given both addresses.
	mock, err := program{
		path: path, args: []string{"-http-addr", loopback(port), "-https-addr", loopback(0)},
		log: filepath.Join(t.TempDir(), "log"), orphanSignal: syscall.SIGKILL,
	}.serve(nil, func() error { return listening(loopback(port)) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = mock.stop(syscall.SIGKILL) })
	return "http://" + loopback(port)
}
