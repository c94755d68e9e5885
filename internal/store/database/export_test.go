package database

import (
	"fmt"
	"io/fs"
	"testing/fstest"
)

// ParsePostgresURL and ShowProgress are for the tests outside the package.
var (
	ParsePostgresURL = parsePostgresURL
	ShowProgress     = showProgress
)

// WithLaterMigrations is cfg for a future release, which has more migrations for both dialects.
func WithLaterMigrations(cfg Config, later ...string) Config {
	files := fstest.MapFS{}
	for _, folder := range []string{"migrations/sqlite", "migrations/postgres"} {
		names, _ := fs.Glob(migrations, folder+"/*.sql")
		for _, name := range names {
			text, _ := migrations.ReadFile(name)
			files[name] = &fstest.MapFile{Data: text}
		}
		for i, text := range later {
			files[fmt.Sprintf("%s/%04d_later.sql", folder, len(names)+i+1)] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	cfg.migrations = files
	return cfg
}
