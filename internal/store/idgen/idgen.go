// Package idgen makes order IDs: positive 64-bit integers that rise with time.
//
// They are guessable and show the day's volume, so they are never a secret.
package idgen

import (
	"context"
	"errors"
	"fmt"
)

// MaxTake is the most IDs that one call hands out.
const MaxTake = 1 << 20

// Generator hands out IDs. It is safe for concurrent use.
type Generator interface {
	// Take returns n new IDs in rising order, or an error and none.
	Take(ctx context.Context, n int) ([]int64, error)
}

var (
	// ErrClockOutOfRange means that the clock is before the generator's epoch, or past what its bits can hold.
	ErrClockOutOfRange = errors.New("the system clock is outside the range of order IDs")
	// ErrClockWentBack means that the clock has moved back by more than MaxClockRollback.
	ErrClockWentBack = errors.New("the system clock went back")
	// ErrCounterOverflow means that the day's counter does not fit its 32 bits.
	ErrCounterOverflow = errors.New("the day's order ID counter is used up")
)

func checkCount(n int) error {
	if n < 0 || n > MaxTake {
		return fmt.Errorf("cannot take %d IDs: the range is 0 to %d", n, MaxTake)
	}
	return nil
}

func checkID(id int64) error {
	if id <= 0 {
		return fmt.Errorf("%d is not an order ID: they are positive", id)
	}
	return nil
}
