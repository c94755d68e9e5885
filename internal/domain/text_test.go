package domain

import (
	"testing"

	"github.com/bojanz/currency"
	"github.com/stretchr/testify/assert"
)

func TestFolding(t *testing.T) {
	for _, pair := range [][2]string{{"straße5", "STRASSE5"}, {"ẞ", "ss"}, {"ǰ", "J\u030c"}, {"οδός", "ΟΔΌΣ"}, {"a\ufe0f", "A"}} {
		assert.Equal(t, CodeKey(pair[1]), CodeKey(pair[0]), pair[0])
	}
	assert.NotEqual(t, CodeKey("café"), CodeKey("cafe"), "a code's accents count")
	assert.Equal(t, "cafe creme lodz strasse istanbul", SearchKey("Café Crè\u200bme Łódź Ｓtraße İstanbul"))
	assert.Equal(t, "がกิ한", SearchKey("がกิ한"), "marks that are not accents stay")
}

func TestTypedBuyerIDsLoseInvisibleCharacters(t *testing.T) {
	for _, typed := range []string{"ann@example.com\u200b", "\ufeff Ann@exam\u00adple.com", "ann@example.com\u3164"} {
		id, problem := TypedBuyerID(typed)
		assert.Nil(t, problem)
		assert.Equal(t, "ann@example.com", id)
	}
	for _, typed := range []string{"\u200b", "a\xff\u200b"} {
		_, problem := TypedBuyerID(typed)
		assert.NotNil(t, problem, typed)
	}
}

// If this fails after an upgrade of the library, add a new currency to unusualPlaces. An old one keeps its places.
func TestEveryCurrencyInUseHasItsPlaces(t *testing.T) {
	for _, code := range currency.GetCurrencyCodes() {
		places, _ := currency.GetDigits(code)
		assert.Equal(t, int(places), decimalPlaces(code), code)
	}
	assert.Equal(t, Money{"8.20", "BGN"}, MoneyOf(820, "BGN"))
}
