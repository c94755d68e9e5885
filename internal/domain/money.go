package domain

import (
	"math/big"
	"strconv"
	"strings"
)

// maxMinorDigits keeps every amount exact in a spreadsheet's number cell.
const maxMinorDigits = 15

// Money is a sum as the API writes it. It is stored in minor units.
type Money struct {
	Amount   string `json:"amount"`
	Currency string `json:"currency"`
}

// MoneyOf writes minor units with the currency's own number of places.
func MoneyOf(minor int64, code string) Money {
	return placePoint(strconv.FormatInt(minor, 10), code)
}

// MoneyOrNil is MoneyOf for an optional sum.
func MoneyOrNil(minor *int64, code *string) *Money {
	if minor == nil || code == nil {
		return nil
	}
	return new(MoneyOf(*minor, *code))
}

func placePoint(digits, code string) Money {
	if size, negative := strings.CutPrefix(digits, "-"); negative {
		return Money{"-" + placePoint(size, code).Amount, code}
	}
	places := decimalPlaces(code)
	if places == 0 {
		return Money{digits, code}
	}
	digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
	point := len(digits) - places
	return Money{digits[:point] + "." + digits[point:], code}
}

// Minor reads the sum in minor units. It never rounds. Its error names the field amount or currency.
func (m Money) Minor() (int64, *Error) {
	if problem := CheckCurrency(m.Currency); problem != nil {
		return 0, problem
	}
	return m.MinorInAnyCurrency()
}

// MinorInAnyCurrency is Minor for a sum that is compared with a stored one, whose currency may have been withdrawn.
func (m Money) MinorInAnyCurrency() (int64, *Error) {
	places := decimalPlaces(m.Currency)
	if strings.HasPrefix(m.Amount, "-") {
		return 0, Invalid("amount", "common.negativeAmount")
	}
	whole, fraction, hasPoint := strings.Cut(m.Amount, ".")
	if !isDigits(whole) || hasPoint && !isDigits(fraction) {
		return 0, Invalid("amount", "common.badAmount")
	}
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > places {
		return 0, Invalid("amount", "common.tooManyDecimals", "Currency", m.Currency, "Places", places)
	}
	digits := strings.TrimLeft(whole+fraction+strings.Repeat("0", places-len(fraction)), "0")
	if len(digits) > maxMinorDigits {
		return 0, Invalid("amount", "common.amountTooLarge", "Max", maxMinorDigits)
	}
	minor, _ := strconv.ParseInt("0"+digits, 10, 64)
	return minor, nil
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// Revenue sums minor units by currency. A billion units at the highest price would overflow 64 bits.
type Revenue map[string]*big.Int

// Add adds minor units, which may be negative.
func (r *Revenue) Add(code string, minor *big.Int) {
	if *r == nil {
		*r = Revenue{}
	}
	sum := new(big.Int).Set(minor)
	if old := (*r)[code]; old != nil {
		sum.Add(sum, old)
	}
	(*r)[code] = sum
}

// In gives the sum in one currency.
func (r Revenue) In(code string) Money {
	if r[code] == nil {
		return MoneyOf(0, code)
	}
	return placePoint(r[code].String(), code)
}
