package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"doorbuster/internal/verify"
)

type verifyCmd struct {
	Stores storeFlags `embed:""`
}

func (c *verifyCmd) Run(ctx context.Context, con *console) (err error) {
	db, err := c.Stores.openExistingDB(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	report, err := verify.Check(ctx, db)
	if err != nil {
		return err
	}
	checked := fmt.Sprintf("vouchers checked: %d, orders checked: %d", report.Vouchers, report.Orders)
	if len(report.Problems) == 0 {
		_, err = fmt.Fprintf(con.Out, "Everything adds up (%s).\n", checked)
		return err
	}
	_, err = fmt.Fprintln(con.Out, strings.Join(report.Problems, "\n"))
	return errors.Join(err, fmt.Errorf("problems found: %d (%s)", len(report.Problems), checked))
}
