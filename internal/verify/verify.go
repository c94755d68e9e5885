// Package verify checks the stored counts, limits, codes and queues against the orders.
package verify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/store/database"
)

const (
	// shownPerRule keeps the report of a badly damaged database readable.
	shownPerRule = 100
	timeout      = time.Hour
)

// Report is what a check found.
type Report struct {
	Vouchers, Orders int
	// Problems has a sentence for each thing that is wrong.
	Problems []string
}

// Check reads one unchanging view, so it is right during a sale.
func Check(ctx context.Context, db *database.DB) (Report, error) {
	return CheckWithProgress(ctx, db, func(int, int) {})
}

// CheckWithProgress is Check, and calls progress before each rule, which it counts from 1.
func CheckWithProgress(ctx context.Context, db *database.DB, progress func(rule, rules int)) (report Report, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = db.Snapshot(ctx, func(view *ent.Client) (err error) {
		if err := db.PlanForWholeTables(ctx, view); err != nil {
			return err
		}
		if report.Vouchers, err = view.Voucher.Query().Count(ctx); err != nil {
			return err
		}
		if report.Orders, err = view.Order.Query().Count(ctx); err != nil {
			return err
		}
		for i, r := range rules {
			progress(i+1, len(rules))
			problems, err := r.breaches(ctx, view)
			if err != nil {
				return err
			}
			report.Problems = append(report.Problems, problems...)
		}
		return nil
	})
	if err != nil && ctx.Err() != nil {
		return report, fmt.Errorf("stopped before every rule was checked: %w", context.Cause(ctx))
	}
	return report, err
}

func (r rule) statement() string {
	return fmt.Sprintf("%s ORDER BY 1 LIMIT %d", r.query, shownPerRule+1)
}

func (r rule) breaches(ctx context.Context, view *ent.Client) (problems []string, err error) {
	rows, err := view.QueryContext(ctx, r.statement())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Err(), rows.Close()) }()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		if len(problems) == shownPerRule {
			return append(problems, "More of the same kind are not listed."), nil
		}
		values, cells := make([]any, len(columns)), make([]any, len(columns))
		for i := range cells {
			cells[i] = &values[i]
		}
		err = rows.Scan(cells...)
		problems = append(problems, fmt.Sprintf(r.sentence, values...))
	}
	return problems, err
}
