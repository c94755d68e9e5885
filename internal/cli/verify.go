package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"doorbuster/internal/verify"
)

// quietVerify is how long verify may take without showing progress.
const quietVerify = time.Second

type verifyCmd struct {
	Stores storeFlags `embed:""`
}

func (c *verifyCmd) Run(ctx context.Context, con *console) (err error) {
	db, err := c.Stores.openDB(ctx, con, toRead)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	report, err := verify.CheckWithProgress(ctx, db, progressAfter(quietVerify, con.Err))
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

// progressAfter prints each rule's number, once the check has lasted longer than quiet.
func progressAfter(quiet time.Duration, w io.Writer) func(rule, rules int) {
	start := time.Now()
	return func(rule, rules int) {
		if took := time.Since(start); took >= quiet {
			_, _ = fmt.Fprintf(w, "Checking rule %d of %d (%s so far).\n", rule, rules, took.Round(time.Second))
		}
	}
}
