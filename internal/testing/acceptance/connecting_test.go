package acceptance_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/testenv"
)

func TestTheGuideToConnectingAShopRuns(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("needs Node")
	}
	guide, err := os.ReadFile("../../../docs/connecting.md")
	require.NoError(t, err)
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$").FindAllStringSubmatch(string(guide), -1) {
		blocks[block[1]] += block[2]
	}
	require.NotEmpty(t, blocks["text"])

	dir, bin, secret := t.TempDir(), t.TempDir(), strings.Repeat("5e", 32)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "shop.mjs"), []byte(blocks["js"]), 0o600))
	require.NoError(t, os.Symlink(testenv.Binary(t), filepath.Join(bin, "doorbuster")))
	s := apptest.Start(t, app.Config{Database: database.Config{DataDir: filepath.Join(dir, "data")}, JWTSecret: secret})
	s.Sale(nil, apptest.Vars{"price": apptest.Money("8.20", "USD")})

	ctx, cancel := context.WithTimeout(t.Context(), 2*apptest.Patience)
	defer cancel()
	// With exec, the timeout ends Node rather than only its shell.
	shell := exec.CommandContext(ctx, "sh", "-ec", strings.Replace(blocks["sh"], "\nnode ", "\nexec node ", 1))
	var complaints strings.Builder
	shell.Dir, shell.Stderr, shell.WaitDelay = dir, &complaints, time.Second
	shell.Env = append(testenv.Environment(), "PATH="+bin+":"+os.Getenv("PATH"), "API_URL="+s.URL+"/graphql", "DOORBUSTER_JWT_SECRET="+secret)
	printed, err := shell.Output()
	require.NoError(t, err, "%s%s", printed, &complaints)
	assert.Equal(t, blocks["text"], string(printed))
}
