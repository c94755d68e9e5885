package domain

import (
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMoneyIsExact(t *testing.T) {
	for typed, want := range map[Money]int64{
		{"8.20", "USD"}: 820, {"5800", "JPY"}: 5800, {"1.250", "KWD"}: 1250, {"0.07", "EUR"}: 7, {"0.00", "USD"}: 0, {"19.99", "CNY"}: 1999,
	} {
		minor, problem := typed.Minor()
		require.Nil(t, problem, typed)
		assert.Equal(t, want, minor)
		assert.Equal(t, typed, MoneyOf(minor, typed.Currency))
	}
	for typed, field := range map[Money]string{
		{"8.205", "USD"}: "amount", {"1.5", "JPY"}: "amount", {"-1", "USD"}: "amount", {"1e3", "USD"}: "amount", {"1,50", "EUR"}: "amount",
		{"", "USD"}: "amount", {"1.", "USD"}: "amount", {"１", "USD"}: "amount", {"99999999999999999999", "USD"}: "amount",
		{"1", "usd"}: "currency", {"1", "ABC"}: "currency", {"1", ""}: "currency",
	} {
		_, problem := typed.Minor()
		require.NotNil(t, problem, typed)
		assert.Equal(t, []string{field}, problem.Field, typed)
	}
}

func TestRevenuePasses64Bits(t *testing.T) {
	var revenue Revenue
	for range 3 {
		revenue.Add("USD", big.NewInt(9e18))
	}
	assert.Equal(t, Money{"270000000000000000.00", "USD"}, revenue.In("USD"))
	assert.Equal(t, Money{"0", "JPY"}, revenue.In("JPY"))
}

func TestCodesMatchWhateverTheirSpelling(t *testing.T) {
	for _, typed := range []string{"AB12-CD34-EF56", "ab12cd34ef56 ", "ＡＢ１２－ＣＤ３４－ＥＦ５６", "AB12\u2013CD34\u00a0EF56", "\ufeffAB12\u200bCD34\tEF56"} {
		assert.Equal(t, "AB12CD34EF56", CodeKey(typed), typed)
	}
	assert.Equal(t, "011A22223333", MisreadKey("OILA22223333"))

	seen := map[string]bool{}
	for range 1000 {
		key := NewCode()
		require.Regexp(t, `^[0-9A-HJKMNP-TV-Z]{12}$`, key)
		require.Equal(t, key, CodeKey(FormatCode(key)))
		seen[key] = true
	}
	assert.Len(t, seen, 1000)
}

func TestABuyerIDHasOneSpelling(t *testing.T) {
	for raw, want := range map[string]string{" Kim@Example.com\u3000": "kim@example.com", "\u00a0User-7\n": "User-7", "@Kim": "@Kim"} {
		id, problem := BuyerID(raw)
		require.Nil(t, problem, raw)
		assert.Equal(t, want, id)
	}
	for _, raw := range []string{"", " \t", "a\x00b", "\xff", strings.Repeat("é", 128)} {
		_, problem := BuyerID(raw)
		assert.NotNil(t, problem, raw)
	}
}

func TestParsing(t *testing.T) {
	id, problem := ParseID("9007199254740993")
	require.Nil(t, problem)
	assert.Equal(t, int64(9007199254740993), id)
	for _, text := range []string{"", "-1", "1.0", "1e3", " 1", "9223372036854775808"} {
		_, problem := ParseID(text)
		assert.NotNil(t, problem, text)
	}

	at, problem := ParseTime("2027-01-01T08:00:00+08:00")
	require.Nil(t, problem)
	assert.True(t, at.Equal(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)))
	lower, problem := ParseTime("2027-01-01t00:00:00z")
	require.Nil(t, problem)
	assert.Equal(t, at, lower)
	for _, text := range []string{"2027-01-01T08:00:00", "2027-01-01", "2027-02-30T00:00:00Z", ""} {
		_, problem := ParseTime(text)
		assert.NotNil(t, problem, text)
	}
}
