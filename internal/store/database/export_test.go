package database

import (
	"fmt"
	"io/fs"
	"strings"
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

// WithMigrationsBefore is cfg for an earlier version, which lacks the named migration and all that follow it.
func WithMigrationsBefore(cfg Config, name string) Config {
	files := WithLaterMigrations(cfg).migrations.(fstest.MapFS)
	for _, folder := range []string{"migrations/sqlite", "migrations/postgres"} {
		paths, _ := fs.Glob(files, folder+"/*.sql")
		later := false
		for _, path := range paths {
			if later = later || strings.Contains(path, name); later {
				delete(files, path)
			}
		}
	}
	cfg.migrations = files
	return cfg
}
