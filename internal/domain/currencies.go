package domain

import "github.com/bojanz/currency"

// unusualPlaces has every currency without two decimal places. Sums are stored in minor units, so the number is part
// of the stored format and cannot come from a library, whose list changes. Add entries; never change or remove one.
var unusualPlaces = map[string]int{
	"BIF": 0, "CLP": 0, "DJF": 0, "GNF": 0, "ISK": 0, "JPY": 0, "KMF": 0, "KRW": 0, "PYG": 0,
	"RWF": 0, "UGX": 0, "UYI": 0, "VND": 0, "VUV": 0, "XAF": 0, "XOF": 0, "XPF": 0,
	"BHD": 3, "IQD": 3, "JOD": 3, "KWD": 3, "LYD": 3, "OMR": 3, "TND": 3,
	"CLF": 4, "UYW": 4,
}

func decimalPlaces(code string) int {
	if places, unusual := unusualPlaces[code]; unusual {
		return places
	}
	return 2
}

// CheckCurrency refuses a code that is not in use today. A stored sum may have one that has been withdrawn since.
func CheckCurrency(code string) *Error {
	if code == "" || !currency.IsValid(code) {
		return Invalid("currency", "common.unknownCurrency")
	}
	return nil
}
