package cli

import (
	"context"

	"doorbuster/internal/cli/loadtest"
)

type loadtestCmd struct {
	URL         string `name:"url" default:"http://127.0.0.1:8080" help:"Address of your server."`
	Key         string `required:"" placeholder:"KEY" help:"An API key with the role owner."`
	Buyers      int    `default:"1000" help:"Buyers, who each try for one unit."`
	Stock       int    `default:"100" help:"Units on sale."`
	Connections int    `default:"256" help:"Most requests at once."`
}

func (c *loadtestCmd) Run(ctx context.Context, con *console) error {
	return loadtest.Run(ctx, loadtest.Options(*c), con.Out)
}
