// Package deploy_test checks what is shipped: the source archive, and the files in this folder.
package deploy_test

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/testenv"
)

// run runs a program that must succeed, and gives its standard output.
func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(testenv.Environment(), env...), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s %s: %s", program, args, &stderr)
	return strings.TrimSpace(string(output))
}

// unpackArchive unpacks git archive of the working tree. A scratch repository makes that the same in a clone, with
// changes not yet committed, and in a download.
func unpackArchive(t *testing.T) string {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	root, err := testenv.ModuleRoot()
	require.NoError(t, err)
	scratch, source := t.TempDir(), t.TempDir()
	env := []string{"GIT_DIR=" + scratch, "GIT_WORK_TREE=" + root, "GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	archive := filepath.Join(scratch, "source.tar")
	run(t, root, env, "git", "init", "--quiet")
	run(t, root, env, "git", "add", "--all")
	run(t, root, env, "git", "archive", "--output", archive, run(t, root, env, "git", "write-tree"))
	run(t, source, nil, "tar", "-xf", archive)
	return source
}

// pathWithoutNode has Go, and the C tools that the race detector needs.
func pathWithoutNode(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"go", "gcc", "clang", "as", "ld"} {
		if path, err := exec.LookPath(name); err == nil {
			require.NoError(t, os.Symlink(path, filepath.Join(dir, name)))
		}
	}
	return dir
}

func fetch(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, url)
	require.NotEmpty(t, body, url)
	return string(body)
}

func TestTheSourceArchiveBuildsWithoutNodeAndRunsFromAnotherFolder(t *testing.T) {
	t.Parallel()
	source, binary := unpackArchive(t), filepath.Join(t.TempDir(), "doorbuster")
	require.NoDirExists(t, filepath.Join(source, "node_modules"))
	run(t, source, []string{"PATH=" + pathWithoutNode(t)}, "go", "build", "-o", binary, ".")
	assets, err := os.ReadDir(filepath.Join(source, "web", "dist", "assets"))
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(source))

	server, err := testenv.StartProcess(testenv.ProcessOptions{Binary: binary, Env: []string{"PATH="}})
	require.NoError(t, err)
	defer server.Close()
	shop := apptest.Remote(t, server.URL(), run(t, server.Dir(), nil, binary, "key", "create", "--name", "test", "--role", "owner"))
	sale := shop.Sale(apptest.Vars{"timeZone": "Asia/Shanghai"}, apptest.Vars{"stock": 1})
	require.NotEmpty(t, shop.Buyer("first").Buy(sale.VoucherID, "key").VoucherCode)
	require.Equal(t, domain.SoldOut, shop.Buyer("second").Buy(sale.VoucherID, "key").Code())

	for _, page := range []string{"/admin", "/sale/" + sale.CampaignID, "/playground"} {
		links := regexp.MustCompile(`(?:src|href)="(/[^"]+)"`).FindAllStringSubmatch(fetch(t, server.URL()+page), -1)
		require.NotEmpty(t, links, page)
		for _, link := range links {
			fetch(t, server.URL()+link[1])
		}
	}
	for _, asset := range assets { // Some are only loaded by scripts.
		fetch(t, server.URL()+"/assets/"+asset.Name())
	}
	require.NoError(t, server.Stop())
}

// The server ignores a variable that it does not know, so a misspelt one would go unnoticed.
func TestDeploymentFilesNameOnlyRealSettings(t *testing.T) {
	t.Parallel()
	variable := regexp.MustCompile(`DOORBUSTER_[A-Z_]+`)
	known := variable.FindAllString(run(t, "", nil, testenv.Binary(t), "serve", "--help"), -1)
	for _, name := range []string{"Dockerfile", "compose.yaml", "doorbuster.service"} {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		used := variable.FindAllString(string(text), -1)
		require.NotEmpty(t, used, name)
		require.Subset(t, known, used, name)
	}
}

func TestTheImageIsBuiltWithTheModulesGo(t *testing.T) {
	module, err := os.ReadFile("../go.mod")
	require.NoError(t, err)
	dockerfile, err := os.ReadFile("Dockerfile")
	require.NoError(t, err)
	version := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindSubmatch(module)
	require.Contains(t, string(dockerfile), " golang:"+string(version[1])+" ")
}
