package transport

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

var jsonBodies = []string{
	`{"query":"a\n\u00e9\ud83d\ude00 名","variables":{"a":[1,-2.5e3,true,null,{"b":"\""}]},"extensions":[],"x":{"y":[0.1,"}\\"]}} `,
	`{"operationName":null,"Query":"{a}","variables":{"id":9223372036854775807,"id":1e999,"half":"\ud83d"}}`,
	`{"skipped":[` + strings.Repeat(`"\u0041\t",-0.5E+1,`, 40) + `{}],"variables":{"k":"` + strings.Repeat(`é\/`, 200) + `"}}`,
	`{"variables":{"a":1},"variables":{"b":2},"extensions":{"c":3},"extensions":null}` + "\u00a0",
	`{"variables":` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + `}`,
}

// requireStandardReading holds the faster library to what encoding/json accepts, and to its values.
func requireStandardReading(t *testing.T, text []byte) {
	var got sentParams
	var want struct {
		Query, OperationName  string
		Variables, Extensions any
	}
	err := decodeJSON(text, &got)

	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	standard := json.NewDecoder(bytes.NewReader(text))
	standard.UseNumber()
	if standard.Decode(&want) != nil || !utf8.Valid(text) || len(bytes.TrimSpace(text[standard.InputOffset():])) > 0 {
		require.Error(t, err, "%q", text)
		return
	}
	require.NoError(t, err, "%q", text)
	require.Equal(t, sentParams{want.Query, want.OperationName, sentValue{want.Variables}, sentValue{want.Extensions}}, got, "%q", text)
}

func TestDamagedBodiesAreReadAsEncodingJSONReadsThem(t *testing.T) {
	const damage = "{}[]\":,\\ \n\x00\x1fu0123456789abcdefEnlt.-+/"
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := []byte(jsonBodies[random.IntN(len(jsonBodies)-1)]) // The last is too deep, whatever its damage.
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text))
			text = slices.Replace(text, at, at+random.IntN(2), []byte{damage[random.IntN(len(damage))]}[:random.IntN(2)]...)
		}
		requireStandardReading(t, text)
	}
}

func FuzzJSONBodies(f *testing.F) {
	for _, body := range jsonBodies {
		f.Add([]byte(body))
	}
	f.Fuzz(requireStandardReading)
}
