package database_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"doorbuster/internal/store/database"
)

// obeyPermissions makes the test's thread an ordinary user's, since root may write anywhere. The thread ends with it.
func obeyPermissions(t *testing.T) {
	runtime.LockOSThread()
	var none [2]unix.CapUserData
	require.NoError(t, unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]))
}

func TestAFolderOrFileThatCannotBeWrittenIsNamed(t *testing.T) {
	for name, want := range map[string]string{".": "(permission denied)", database.SQLiteFile: "let the user that runs Doorbuster write"} {
		t.Run(name, func(t *testing.T) {
			cfg := database.Config{DataDir: t.TempDir()}
			db, err := database.Open(t.Context(), cfg)
			require.NoError(t, err)
			require.NoError(t, db.Close())
			require.NoError(t, os.Chmod(filepath.Join(cfg.DataDir, name), 0o500))
			t.Cleanup(func() { require.NoError(t, os.Chmod(cfg.DataDir, 0o700)) })
			obeyPermissions(t)
			_, err = database.Open(t.Context(), cfg)
			require.ErrorContains(t, err, want)
		})
	}
}
