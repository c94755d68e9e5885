package cli

import (
	"context"
	"fmt"
)

type migrateCmd struct {
	Stores storeFlags `embed:""`
}

func (c *migrateCmd) Run(ctx context.Context, con *console) error {
	db, err := c.Stores.openDB(ctx, con, toSetUp)
	if err != nil {
		return err
	}
	if err := db.Close(); err != nil {
		return err
	}
	_, err = fmt.Fprintln(con.Out, "The database is up to date.")
	return err
}
