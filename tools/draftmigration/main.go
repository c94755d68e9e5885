// Command draftmigration writes the next migration for each dialect, from what the ent schema has and the migrations lack.
// Run it from the repository's root, then read and correct the files:
//
//	go run ./tools/draftmigration NAME
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/testenv"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./tools/draftmigration NAME")
	}
	if err := draftBoth(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func draftBoth(name string) (err error) {
	dir, err := os.MkdirTemp("", "doorbuster-draft")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	postgres, err := testenv.StartPostgres(testenv.PostgresOptions{})
	if err != nil {
		return err
	}
	defer postgres.Close()
	return errors.Join(draft("sqlite", name, database.Config{DataDir: dir}), draft("postgres", name, database.Config{URL: postgres.URL()}))
}

func draft(dialect, name string, cfg database.Config) (err error) {
	ctx := context.Background()
	db, err := database.Open(ctx, cfg)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	statements, err := db.Drift(ctx)
	if err != nil || statements == "" {
		return err
	}
	folder := filepath.Join("internal", "store", "database", "migrations", dialect)
	earlier, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	path := filepath.Join(folder, fmt.Sprintf("%04d_%s.sql", len(earlier)+1, name))
	fmt.Println(path)
	return os.WriteFile(path, []byte("-- +goose Up\n"+statements+"\n"), 0o644)
}
