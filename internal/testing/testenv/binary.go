package testenv

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

var buildOnce = sync.OnceValues(build)

// BuildBinary returns the path of the doorbuster binary: the one that DOORBUSTER_TEST_BINARY names, or else one
// built from this module into its .cache folder, once for each process.
func BuildBinary() (string, error) {
	if path := os.Getenv(BinaryVariable); path != "" {
		return filepath.Abs(path)
	}
	return buildOnce()
}

// ModuleRoot returns the folder that holds go.mod.
func ModuleRoot() (string, error) {
	output, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("go env GOMOD: %w", err)
	}
	path := strings.TrimSpace(string(output))
	if filepath.Base(path) != "go.mod" {
		return "", errors.New("run this from inside Doorbuster's source folder")
	}
	return filepath.Dir(path), nil
}

func build() (string, error) {
	root, err := ModuleRoot()
	if err != nil {
		return "", err
	}
	// A fixed path, so that go build skips linking when nothing has changed.
	path := filepath.Join(root, ".cache", "bin", "doorbuster")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock") // The tests of several packages run at once.
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	cmd := exec.Command("go", "build", "-o", path, ".")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
}

// Environment is this process's environment without Doorbuster's settings, so that a developer's own
// DOORBUSTER_DATABASE_URL never reaches a binary under test.
func Environment() []string {
	var env []string
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "DOORBUSTER_") {
			env = append(env, entry)
		}
	}
	return env
}
