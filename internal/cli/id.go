package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"doorbuster/internal/store/idgen"
)

type idCmd struct {
	Decode idDecodeCmd `cmd:"" help:"Show when an order ID was made, and its counter or worker."`
}

type idDecodeCmd struct {
	ID          string `arg:"" name:"id" help:"The order's ID."`
	IDGenerator string `name:"id-generator" enum:"redis,snowflake" default:"redis" help:"What made the ID: redis or snowflake."`
}

func (c *idDecodeCmd) Run(con *console) error {
	id, err := strconv.ParseInt(strings.TrimSpace(c.ID), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not an order ID: give all its digits, at most 19, and nothing else", c.ID)
	}
	made, text, err := c.describe(id)
	if err != nil {
		return err
	}
	// An ID does not say what made it, but read the wrong way it often lies years ahead.
	if time.Until(made) > 24*time.Hour {
		_, _ = fmt.Fprintln(con.Err, "This time is in the future. Check the ID, and that --id-generator is the server's.")
	}
	_, err = fmt.Fprint(con.Out, text)
	return err
}

func (c *idDecodeCmd) describe(id int64) (made time.Time, text string, err error) {
	if c.IDGenerator == "snowflake" {
		parts, err := idgen.DecodeSnowflake(id)
		return parts.Time, fmt.Sprintf("generator: snowflake\ntime:      %s\nworker:    %d (data centre %d, machine %d)\nsequence:  %d\n",
			parts.Time.Format("2006-01-02T15:04:05.000Z07:00"), parts.Worker, parts.DataCentre(), parts.Machine(), parts.Sequence), err
	}
	parts, err := idgen.DecodeRedis(id)
	return parts.Time, fmt.Sprintf("generator: redis\ntime:      %s\ncounter:   %d\n", parts.Time.Format(time.RFC3339), parts.Counter), err
}
