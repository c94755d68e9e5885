// Package dbtest gives tests a real, empty database of each kind.
package dbtest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/testenv"
)

// EachConfig runs test in parallel on SQLite and, where there is a server, on PostgreSQL.
func EachConfig(t *testing.T, test func(t *testing.T, cfg database.Config)) {
	t.Helper()
	t.Parallel()
	eachStore(t, (*testing.T).Parallel, test)
}

// EachConfigAlone is EachConfig with no other test beside it. Go shares the cores among goroutines, so a test that
// starts hundreds would make its neighbours miss the server's time limits.
func EachConfigAlone(t *testing.T, test func(t *testing.T, cfg database.Config)) {
	t.Helper()
	eachStore(t, func(*testing.T) {}, test)
}

func eachStore(t *testing.T, begin func(*testing.T), test func(t *testing.T, cfg database.Config)) {
	t.Run("sqlite", func(t *testing.T) {
		begin(t)
		test(t, database.Config{DataDir: t.TempDir()})
	})
	t.Run("postgres", func(t *testing.T) {
		begin(t)
		test(t, database.Config{URL: testenv.Postgres(t)})
	})
}

// Each is EachConfig with the database opened.
func Each(t *testing.T, test func(t *testing.T, db *database.DB)) {
	t.Helper()
	EachConfig(t, func(t *testing.T, cfg database.Config) { test(t, Open(t, cfg)) })
}

// Open opens a database until the test ends.
func Open(t testing.TB, cfg database.Config) *database.DB {
	t.Helper()
	db, err := database.Open(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}
