package cli

import (
	"context"
	"errors"
	"fmt"

	"doorbuster/internal/store/database"
)

type backupCmd struct {
	File   string     `arg:"" help:"The new file to write."`
	Stores storeFlags `embed:""`
}

func (c *backupCmd) Run(ctx context.Context, con *console) error {
	if c.Stores.DatabaseURL != "" {
		return errors.New("backup is for the embedded database, but --database-url is set: back PostgreSQL up with pg_dump")
	}
	if c.File == "" {
		return errors.New("name the file to write")
	}
	if err := database.Backup(ctx, c.Stores.DataDir, c.File); err != nil {
		return err
	}
	_, err := fmt.Fprintf(con.Out, "Wrote %s. To restore it, copy it into an empty folder as %s, and serve with that --data-dir.\n",
		c.File, database.SQLiteFile)
	return err
}
