package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"doorbuster/internal/store/database"
)

// storeFlags say where the shop is kept. Commands embed them, with the tag `embed:""`.
type storeFlags struct {
	DataDir     string `default:"./data" placeholder:"FOLDER" help:"Folder of the embedded database (default: ${default})."`
	DatabaseURL string `name:"database-url" placeholder:"URL" help:"PostgreSQL, in place of the embedded database. A server needs --redis-url with it."`
	RedisURL    string `name:"redis-url" placeholder:"URL" help:"Redis, in place of the embedded one. Needs --database-url."`
	DBMaxConns  int    `name:"db-max-conns" default:"${db_max_conns}" help:"Most connections to PostgreSQL."`
}

func (f storeFlags) database() database.Config {
	return database.Config{URL: f.DatabaseURL, DataDir: f.DataDir, MaxConns: f.DBMaxConns}
}

// openDB opens and migrates the database, making an embedded one if there is none. It works beside a running server.
func (f storeFlags) openDB(ctx context.Context) (*database.DB, error) {
	if f.RedisURL != "" && f.DatabaseURL == "" {
		return nil, errors.New("--redis-url is set without --database-url: set both, or neither for the embedded stores")
	}
	return database.Open(ctx, f.database())
}

// openExistingDB is openDB for a command that would mislead if a mistyped folder gave it an empty shop.
func (f storeFlags) openExistingDB(ctx context.Context) (*database.DB, error) {
	if f.DatabaseURL == "" {
		if _, err := os.Stat(filepath.Join(f.DataDir, database.SQLiteFile)); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no database in %s: give --data-dir or --database-url", f.DataDir)
		}
	}
	return f.openDB(ctx)
}
