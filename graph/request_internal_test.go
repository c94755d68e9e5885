package graph

import (
	"log/slog"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var usualBodies = []string{
	`{"query":"mutation($v: ID!) {\n\tbuy(key: \"a\\b\/\")\r\n}","variables":{"v":"12","k":""}}`,
	" {\n \"operationName\": null, \"variables\": { }, \"query\": \"{a}\" }\n",
	`{"query":"{a}","variables":{"amount": {"amount":"1.50","x":{}},"k":"1"}}`,
	`{"operationName":"Buy","query":"\n"}`,
}

func TestUsualBodiesTakeTheShortcut(t *testing.T) {
	for _, body := range usualBodies {
		_, ok := parsePlain([]byte(body))
		assert.True(t, ok, body)
	}
}

func FuzzPlainBodies(f *testing.F) {
	for _, body := range usualBodies {
		for i := range len(body) { // Every way to cut it, or to lose or spoil one byte.
			f.Add(body[:i])
			for _, instead := range []string{"", `\`, `"`, ",", "}", "\xff"} {
				f.Add(body[:i] + instead + body[i+1:])
			}
		}
	}
	f.Add(`{"query":"a","query":"b","variables":{"a":"1","a":"2"},"operationName":"x","operationName":null}`)
	f.Add(`{"variables":{"a":"1"},"variables":{"b":"2"},"Query":"\u0041"}`)
	f.Fuzz(func(t *testing.T, body string) {
		if quick, ok := parsePlain([]byte(body)); ok {
			var full params
			require.NoError(t, decodeJSON([]byte(body), &full))
			require.Equal(t, full, quick)
		}
	})
}

func TestOnlyAPurchaseThatReadsNothingMoreIsPlanned(t *testing.T) {
	h := NewHandler(&Resolver{}, HandlerConfig{Log: slog.Default()})
	const buy = `purchaseVoucher(voucherId: 1, idempotencyKey: "k")`
	for query, planned := range map[string]bool{
		`mutation { ` + buy + ` { order { id code cancellable price { amount } voucher { id } } userErrors { code } } }`: true,

		`mutation { ...f } fragment f on Mutation { x: ` + buy + ` { __typename } }`: true,
		`mutation { ` + buy + ` { order { voucher { remaining } } } }`:               false,
		`mutation { ` + buy + ` { userErrors { order { id } } } }`:                   false,
		`mutation { ` + buy + ` { order @include(if: true) { id } } }`:               false,
		`mutation { a: ` + buy + ` { __typename } b: ` + buy + ` { __typename } }`:   false,
	} {
		operations, err := h.compile(query)
		require.NoError(t, err)
		assert.Equal(t, planned, operations[0].purchase != nil, query)
	}
}

func TestTheQueryCacheIsBounded(t *testing.T) {
	var cache documentCache
	compiled, padding := []*operation{{}}, strings.Repeat(" ", 1000)
	for i := range 1000 {
		cache.add(padding+strconv.Itoa(i), compiled)
		require.LessOrEqual(t, len(cache.byQuery)*len(padding), maxCacheBytes)
	}
	assert.NotNil(t, cache.get(padding+"999"))
}
