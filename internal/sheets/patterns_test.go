package sheets

import (
	"strings"
	"testing"
)

func TestRowsThatAreNotValuesAreNeverImported(t *testing.T) {
	const codes = "AB12CD34\nCD34EF56\nEF56GH78\nGH78JK90\nJK90MN12\n"
	for _, c := range []struct {
		file  string
		line  int
		cause string
	}{
		{"Column1\nAB12CD3\nCD34", 1, "header or a title"},
		{"0\n" + codes, 1, "header or a title"},
		{"Batch2027A\n" + codes, 1, "header or a title"},
		{"Newsletter2027\nkim@example.com\nlee@example.com", 1, "header or a title"},
		{"code\n(8 characters)\n" + codes, 2, "like a note"},
		{"code\n" + codes + "# used up\n" + codes, 7, "like a note"},
		{"code,batch\nA1,x\nA2,x\nExported by the till on Monday,", 4, "like a note"},
		{"券码\n" + codes + "导出时间：2027-03-01", 7, "like a note"},
		{"code\nA1\n------", 3, "placeholder"},
		{"code\nAB12，CD34、EF56", 2, "several values"},
		{"code\n1-Mar", 2, "into a date"},
		{"code\n01. Mrz", 2, "into a date"},
		{"code\n3月1日", 2, "into a date"},
		{"code\n2027/3/1", 2, "into a date"},
		{"code\n1.234.567", 2, "thousands separators"},
	} {
		t.Run(c.file, func(t *testing.T) { requireProblem(t, c.file, Options{Headers: CodeHeaders()}, c.line, c.cause) })
	}
}

func TestValuesThatOnlyResembleThemAreKept(t *testing.T) {
	for _, list := range []string{
		"9\n10\n11\n12\n13\n14", "DEC-25\nMAR-01", "code1\ncode2\ncode3", "red fox runs\nblue owl sits\nold cat naps", "urn:user:1\nurn:user:2\n17\n18\n19",
	} {
		requireValues(t, list, Options{Headers: CodeHeaders()}, strings.Split(list, "\n")...)
	}
	requireValues(t, book(t, [][]any{{"code"}, {"1-Mar"}}), Options{Headers: CodeHeaders()}, "1-Mar")
}
