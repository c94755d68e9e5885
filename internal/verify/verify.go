// Package verify checks the stored counts, limits, codes and queues against the orders.
package verify

import (
	"context"
	"errors"

	"doorbuster/internal/database"
)

// Report is what a check found.
type Report struct {
	Vouchers, Orders int
	// Problems has a sentence for each thing that is wrong.
	Problems []string
}

// Check reads one unchanging view, so it is right during a sale.
func Check(ctx context.Context, db *database.DB) (Report, error) {
	return Report{}, errors.New("not written yet")
}
