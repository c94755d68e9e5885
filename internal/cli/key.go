package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
)

type keyCmd struct {
	Create keyCreateCmd `cmd:"" help:"Print a new API key, alone on standard output."`
	List   keyListCmd   `cmd:"" help:"List the API keys."`
	Revoke keyRevokeCmd `cmd:"" help:"Stop an API key, on every server within 5 seconds."`
}

// withAuth runs work on the shop's credentials.
func (f storeFlags) withAuth(ctx context.Context, con *console, why purpose, work func(*auth.Service) error) (err error) {
	db, err := f.openDB(ctx, con, why)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	service, err := auth.New(ctx, auth.Config{DB: db})
	if err != nil {
		return err
	}
	return work(service)
}

type keyCreateCmd struct {
	Name     string     `required:"" help:"What the key is for."`
	Role     string     `required:"" help:"owner, manager, shop, cashier, merchant or viewer."`
	Merchant *int64     `placeholder:"ID" help:"The only merchant whose codes a cashier's or merchant's key may see."`
	Stores   storeFlags `embed:""`
}

func (c *keyCreateCmd) Run(ctx context.Context, con *console) error {
	role, err := auth.ParseRole(c.Role)
	if err != nil {
		return err
	}
	return c.Stores.withAuth(ctx, con, toSetUp, func(service *auth.Service) error {
		_, secret, err := service.CreateKey(ctx, domain.System(), c.Name, role, c.Merchant)
		if err == nil {
			_, err = fmt.Fprintln(con.Out, secret)
		}
		return err
	})
}

type keyListCmd struct {
	Stores storeFlags `embed:""`
}

func (c *keyListCmd) Run(ctx context.Context, con *console) error {
	return c.Stores.withAuth(ctx, con, toRead, func(service *auth.Service) error {
		keys, err := service.Keys(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(con.Out, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprintln(table, "ID\tKEY\tROLE\tCREATED\tREVOKED\tNAME") // Flush reports a failure.
		for _, key := range keys {
			revoked := "-"
			if key.RevokedAt != nil {
				revoked = key.RevokedAt.UTC().Format(time.DateOnly)
			}
			// The name is quoted, so that it cannot send the terminal commands.
			_, _ = fmt.Fprintf(table, "%d\t%s...\t%s\t%s\t%s\t%q\n",
				key.ID, key.Prefix, strings.ToLower(string(key.Role)), key.CreatedAt.UTC().Format(time.DateOnly), revoked, key.Name)
		}
		return table.Flush()
	})
}

type keyRevokeCmd struct {
	ID     int64      `arg:"" help:"The key's ID, from \"key list\"."`
	Stores storeFlags `embed:""`
}

func (c *keyRevokeCmd) Run(ctx context.Context, con *console) error {
	return c.Stores.withAuth(ctx, con, toChange, func(service *auth.Service) error {
		key, err := service.RevokeKey(ctx, domain.System(), c.ID)
		if err == nil {
			_, err = fmt.Fprintf(con.Out, "The key %q is revoked.\n", key.Name)
		}
		return err
	})
}
