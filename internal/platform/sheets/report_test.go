package sheets

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
)

func linesOf(list Problems) (lines []int) {
	for _, p := range list {
		lines = append(lines, p.Line)
	}
	return lines
}

func TestNothingIsLeftOutOrTakenInWithoutAWarning(t *testing.T) {
	const codes = "AB12CD34\nCD34EF56\nEF56GH78\n"
	for name, c := range map[string]struct {
		file         string
		values, line int
		cause        string
	}{
		"repeated header":   {"coupon\nSAVE\nCOUPON\nHELLO", 2, 3, `"COUPON" repeats the header`},
		"title":             {"Spring sale\ncode\n" + codes, 3, 1, "above the header"},
		"fence":             {"code\n" + codes + "```", 3, 5, "left out"},
		"second sheet":      {book(t, [][]any{{"code"}, {"A1"}}, [][]any{{"B2"}}), 1, 0, `Sheet "Sheet2" is left out`},
		"hidden sheet":      {rawWorkbook(t, `<row><c><v>1</v></c></row>`, ""), 1, 0, `Sheet "Old" is left out`},
		"hidden rows":       {withRows(t, `<row><c><v>1</v></c></row><row hidden="1"><c><v>2</v></c></row><row hidden="true"><c><v>3</v></c></row>`), 3, 2, "2 in all"},
		"placeholder":       {"code\nA1\nnot given\nB2", 3, 3, `"not given" is unlike`},
		"one word":          {"code\n" + codes + "withheld", 4, 5, "unlike"},
		"title in mid-file": {"code\n" + codes + "Second Batch\n" + codes, 7, 5, "unlike"},
		"Chinese title":     {"券码\n" + codes + "第二批\n" + codes, 7, 5, "unlike"},
		"title like a code": {"code\n" + codes + "BATCH2\n" + codes, 7, 5, "unlike"},
		"guessed encoding":  {"code\nZo\xeb\nRen\xe9", 2, 2, "read as Windows-1252"},
	} {
		t.Run(name, func(t *testing.T) {
			values, report := read(t, c.file, Options{})
			require.Empty(t, report.Problems)
			require.Len(t, values, c.values)
			require.Equal(t, []int{c.line}, linesOf(report.Warnings))
			require.Contains(t, report.Warnings[0].Message.String(), c.cause)
		})
	}
	_, report := read(t, "code\n"+strings.Repeat(codes, 30)+strings.Repeat("not given\n", maxExamples+5), Options{})
	require.Len(t, report.Warnings, maxExamples+1)
	require.Contains(t, report.Warnings[maxExamples].Message.String(), "too: 5.")
}

func TestOrdinaryListsGetNoWarning(t *testing.T) {
	random, source := "code", rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		random += "\n"
		for range 4 {
			random += string("0123456789ABCDFGHJKMPQRSTVWXYZ"[source.IntN(30)])
		}
	}
	for _, file := range []string{
		random, "code\n8\n9\n10\n11\n12\n13", "code\nkim@example.com\nlee.long@example.com\nmember-00042", "券码\n春节1\n春节22",
	} {
		_, report := read(t, file, Options{})
		require.Empty(t, report.Problems)
		require.Empty(t, report.Warnings)
	}
}

func TestEveryProblemIsListedInOrder(t *testing.T) {
	far := strings.Repeat("A1\n", maxRowBytes/2)
	for file, lines := range map[string][]int{
		"code\nA1\nA2\n1.23E+18\nA3\n\"A4\nA5":                {4, 6},
		"code\r\n\"A1\r\n#N/A\r\n\"A2\r\n\"A3\"\r\n1-Mar\r\n": {2, 3, 4, 6},
		"code\n#N/A\n\"A1":                                    {2, 3},
		"code\nA1\n(2 rows)\n#N/A\nA2\n\"A3":                  {3, 4, 6},
		"code\n\"A1\n" + far + "#N/A":                         {2, maxRowBytes/2 + 3},
	} {
		_, report := read(t, file, Options{})
		require.Equal(t, lines, linesOf(report.Problems), excerpt(file))
	}
	_, report := read(t, "code\n"+strings.Repeat("\"A1\n", 100_000), Options{})
	require.Len(t, report.Problems, MaxProblems)
}

func TestAHeaderBeatsALetter(t *testing.T) {
	requireValues(t, "n,x\n1,A1\n2,B2", Options{Column: "x"}, "A1", "B2")
	requireValues(t, "Spring\nn;2027\n1;A1", Options{Column: "2027"}, "A1")
	requireValues(t, book(t, [][]any{{"Read me"}}, [][]any{{"n", "x"}, {1, "A1"}}), Options{Column: "X"}, "A1")
	requireValues(t, "B,A1\nA,B2", Options{Column: "B"}, "A1", "B2")

	values, report := read(t, "b,a\nA1,B2", Options{Column: "a"})
	require.Equal(t, []string{"B2"}, values)
	require.Contains(t, report.Warnings[0].Message.String(), "give its number, 1")
}

func TestANameIsNotANote(t *testing.T) {
	buyers := Options{Headers: BuyerHeaders()}
	requireValues(t, "buyer\nKim Lee\nAna de la Cruz\nJo Smith", buyers, "Kim Lee", "Ana de la Cruz", "Jo Smith")
	requireProblem(t, "buyer\nKim Lee\nJo Smith\n(2 rows)", buyers, 4, "like a note")
}

func TestANamedEncodingIsUsed(t *testing.T) {
	for enc, value := range map[*charmap.Charmap]string{charmap.Windows1250: "Dvořák-Łódź", charmap.Macintosh: "Zoë-café"} {
		for _, file := range []string{encode(enc, "code\n"+value), utf8Mark + "code\n" + value} {
			values, report := read(t, file, Options{Encoding: enc})
			require.Equal(t, []string{value}, values)
			require.Equal(t, Report{Column: "code"}, report)
		}
	}
}

func TestOtherColumnsAreReadBesideTheValue(t *testing.T) {
	named := func(name string) Headers { return Headers{Names: []string{name}} }
	opts := Options{Headers: named("name"), Others: []Headers{named("address"), named("phone"), named("groups")}}
	var rows []Value
	report, err := Read(t.Context(), strings.NewReader("Phone;Name;Address\n0123;Aroma;1 High St\n;Bean\n1.38E+10;Cup;"), opts,
		func(v Value) error { rows = append(rows, v); return nil })
	require.NoError(t, err)
	require.Equal(t, []Value{{2, "Aroma", []string{"1 High St", "0123", ""}}, {3, "Bean", []string{"", "", ""}}}, rows)
	require.Equal(t, []int{4}, linesOf(report.Problems))
}
