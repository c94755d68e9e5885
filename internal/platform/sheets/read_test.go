package sheets

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func encode(enc encoding.Encoding, text string) string {
	out, err := enc.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return out
}

func read(t testing.TB, file string, opts Options) ([]string, Report) {
	t.Helper()
	if opts.Headers.Names == nil {
		opts.Headers = CodeHeaders()
	}
	var values []string
	report, err := Read(t.Context(), strings.NewReader(file), opts, func(v Value) error {
		values = append(values, v.Text)
		return nil
	})
	require.NoError(t, err)
	return values, report
}

func requireValues(t *testing.T, file string, opts Options, want ...string) {
	t.Helper()
	values, report := read(t, file, opts)
	require.Empty(t, report.Problems)
	require.Equal(t, want, values)
}

func requireProblem(t *testing.T, file string, opts Options, line int, cause string) {
	t.Helper()
	values, report := read(t, file, opts)
	require.NotEmpty(t, report.Problems, "read %q", values)
	p := report.Problems[0]
	require.Contains(t, p.Message.String(), cause)
	require.Equal(t, line, p.Line)
	require.True(t, hasHan(p.Message.For("zh")))
	require.NotContains(t, p.Message.String()+p.Message.For("zh"), "<no value>")
}

// sameCodes all hold 00123, AB-45 and X9.
func sameCodes() map[string]string {
	const chinese = "序号,券码,备注\r\n1,00123,春季\r\n2,AB-45,\r\n3,X9,会员\r\n"
	return map[string]string{
		"plain list":           "00123\nAB-45\nX9",
		"header":               "code\n00123\nAB-45\nX9\n",
		"mark":                 utf8Mark + "\"Code\"\r\n00123\r\nAB-45\r\nX9\r\n",
		"bare CR":              "code\r00123\rAB-45\rX9\r",
		"blank rows":           "\n\ncode\n\n00123\n  \n,,\nAB-45\nX9\n\n\x1a",
		"padding":              " VOUCHER_CODE \n\t00123\n\u00a0AB-45\u3000\n\u200bX9\t\n",
		"semicolons":           "Wert;Code;Notiz\n1,50;00123;a,b\n2,00;AB-45;\n3,00;X9;\n",
		"tabs":                 "n\tcode\n\t00123\n2\tAB-45\n3\tX9\n",
		"bars":                 "n|code\n1|00123\n2|AB-45\n3|X9\n",
		"sep line":             "sep=:\nn:code\n1:00123\n2:AB-45\n3:X9\n",
		"quotes":               "\"note\", \"code\"\n\"a,\"\"b\"\"\nc\", \"00123\" \n5\" disk,AB-45\n\"Big\" one,X9",
		"text markers":         "code\n=\"00123\"\n\"=\"\"AB-45\"\"\"\nX9\n",
		"apostrophe":           "code\n'00123\nAB-45\nX9\n",
		"titles":               "Spring sale; final\nExported,2027-01-02\n\nid,Code (required),note\n1,00123,\n2,AB-45,code\n3,X9,\n",
		"title like a header":  "Voucher codes,,\nid,code,note\n1,00123,\n2,AB-45,\n3,X9,\n",
		"title, one column":    "Voucher codes\n\nCode\n00123\nAB-45\nX9\n",
		"two files joined":     "code\n00123\n" + utf8Mark + "\"code\"\nAB-45\nX9\n",
		"trailing separators":  "00123;\nAB-45;\nX9;\n",
		"second column only":   ",00123\n,AB-45\n,X9\n",
		"comma in a last note": "code,note\n00123,a, b\nAB-45\nX9,\n",
		"fenced":               "```\n00123\nAB-45\nX9\n```\n",
		"Chinese":              chinese,
		"GBK":                  encode(simplifiedchinese.GBK, chinese),
		"GBK header alone":     encode(simplifiedchinese.GBK, "券码\n00123\nAB-45\nX9\n"),
		"GB18030 mark":         encode(simplifiedchinese.GB18030, "\ufeff兑换码\n00123\nAB-45\nX9\n"),
		"UTF-16LE":             encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), chinese),
		"UTF-16BE":             encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), chinese),
		"UTF-16 unmarked":      encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), chinese),
		"other encoding aside": encode(charmap.Windows1251, "code,note\n00123,Привет\nAB-45,мир\nX9,\n"),
	}
}

func TestEverySpellingOfAFileGivesTheSameValues(t *testing.T) {
	for name, file := range sameCodes() {
		t.Run(name, func(t *testing.T) { requireValues(t, file, Options{}, "00123", "AB-45", "X9") })
	}
}

func TestValuesBeyondASCII(t *testing.T) {
	for enc, values := range map[encoding.Encoding][]string{
		charmap.Windows1252:       {"müller@example.de", "café", "Größe1", "promoção", "5€", "ÉTÉ-1"},
		simplifiedchinese.GBK:     {"张三", "券1", "春节A1", "王小明"},
		simplifiedchinese.GB18030: {"𠀀一", "李四"},
		unicode.UTF8:              {"é", "张三", "Ștefan", "əli"},
	} {
		for _, value := range values {
			requireValues(t, encode(enc, "code\n"+value+"\n"), Options{}, value)
		}
	}
	requireValues(t, "code\ncafe\u0301\n", Options{}, "café")

	late := "code\n" + strings.Repeat("ABCDEFGHIJKLMNOPQRSTUVWXYZ\n", sampleBytes/20) + "Zo\xeb\n"
	values, _ := read(t, late, Options{})
	require.Equal(t, "Zoë", values[len(values)-1])
}

func TestListsThatNeedNoHeader(t *testing.T) {
	for _, list := range []string{
		"alice bob carol", "QWERTY AB12CD 9XK2LM", "CODE-A CODE-B", "12E45 1E-5", "auth0|1 auth0|2",
		"user@example.com kim@example.com", "user-1 u2", "ONLY1", "张三 李四", "=1+1 @SUM(1)",
		"1234567890123450 1234567890123461",
	} {
		values := strings.Fields(list)
		requireValues(t, strings.Join(values, "\n"), Options{}, values...)
	}
}

func TestChoosingTheColumn(t *testing.T) {
	const file = "User ID;E-Mail;Ref\n7;a@example.com;r1\n8;b@example.com;r2\n"
	buyers := func(column string) Options { return Options{Headers: BuyerHeaders(), Column: column} }
	requireProblem(t, file, buyers(""), 1, `"User ID" (column A) and "E-Mail" (column B)`)
	requireValues(t, file, buyers("email"), "a@example.com", "b@example.com")
	requireValues(t, file, buyers("b"), "a@example.com", "b@example.com")
	requireValues(t, file, buyers("1"), "7", "8")
	requireValues(t, file, buyers(" REF "), "r1", "r2")
	requireProblem(t, file, buyers("C"), 1, "may be a header")
	requireProblem(t, file, buyers("phone"), 1, `No column is called "phone"`)
	requireValues(t, "1;A1\n2;B2\n", Options{Column: "2"}, "A1", "B2")
	requireValues(t, "姓名,用户ＩＤ\n甲,007\n", buyers(""), "007")
	requireProblem(t, "Email,shop@example.com\n\nname,email\nKim,kim@example.com\n", buyers(""), 1, "above the header on line 3")
}

type refusal struct {
	file  string
	line  int
	cause string
}

func refusals() map[string]refusal {
	return map[string]refusal{
		"scientific":           {"code\nA1\n1.23E+18\n", 3, "scientific notation"},
		"decimal comma":        {"code\nA1\n1,23E+18\n", 3, "scientific notation"},
		"decimal comma first":  {"1,23E+18\n1,24E+18\n", 1, "scientific notation"},
		"after a quoted break": {"sep=;\ncode;note\nA1;\"x\r\ny\"\n\n1E+18;\n", 6, "scientific notation"},
		"rounded":              {"code\n1234567890123450000\n1234567890123460000\n", 2, "rounded"},
		"decimal point":        {"code\n100234.0\n", 2, "formatted as a number"},
		"thousands":            {"code\n\"100,234\"\n", 2, "formatted as a number"},
		"placeholder":          {"code\nA1\nNULL\n", 3, "placeholder"},
		"error value":          {"code\n#N/A\n", 2, "spreadsheet error"},
		"unknown header":       {"Seriennr\n1001\n1002\n", 1, "may be a header"},
		"other list's header":  {"email\nalice\nbob\n", 1, "may be a header"},
		"a column of notes":    {"备注\n咖啡券\n奶茶券\n", 1, "may be a header"},
		"notes in English":     {"notes\ncoffee\nlunch\n", 1, "may be a header"},
		"title":                {"Spring 2027\nAB12\nCD34\n", 1, "may be a header"},
		"two titles":           {"春季活动\n第1批\nAB12\nCD34\n", 1, "may be a header"},
		"title set off":        {"Batch-2027\n\nAB12\nCD34\n", 1, "may be a header"},
		"values above header":  {"AB12\ncode\nCD34\n", 1, "above the header"},
		"no known header":      {"id,ref\n1,A1\n", 1, "several columns"},
		"all on one line":      {"A1,B2,C3\n", 1, "several columns"},
		"second cell":          {"A1\nB2\nC3;D4\n", 3, "more cells"},
		"shifted cells":        {"name,code\nLee, Kim,A1\n", 2, "more cells"},
		"missing value":        {"name,code\nKim,\n", 2, "Column B is empty"},
		"totals":               {"code,value\nA1,5\nTotal,5\n", 3, "totals"},
		"open quote":           {"code\n\"A1\nB2\n", 2, "not closed"},
		"swallowing quote":     {"code,note\nA1,\"x\nB2,\"y\"\n", 2, "not closed"},
		"line break":           {"code\n\"A1\nB2\"\n", 2, "line break"},
		"long value":           {"code\n" + strings.Repeat("A", 256), 2, "255 bytes"},
		"long row":             {"code\n" + strings.Repeat("A", maxRowBytes+1), 2, "256 KB"},
		"unclear encoding":     {encode(charmap.Windows1252, "code\nAÇÃO\n"), 2, "encoding is unclear"},
		"Shift JIS":            {encode(japanese.ShiftJIS, "code\nクーポン\n"), 2, "encoding is unclear"},
		"stray byte":           {utf8Mark + "code\nA\xff1\n", 2, "wrong encoding"},
		"encoded twice":        {"code\ncafÃ©\n", 2, "wrong encoding"},
		"empty":                {"", 0, "no values"},
		"header alone":         {"code\n", 0, "no values"},
		"xls":                  {"\xd0\xcf\x11\xe0\xa1\xb1", 0, ".xls"},
		"web page":             {"<html><table>", 0, "HTML"},
		"cut workbook":         {"PK\x03\x04abc", 0, "damaged"},
	}
}

func TestRefusalsNameTheLineAndCause(t *testing.T) {
	for name, c := range refusals() {
		t.Run(name, func(t *testing.T) { requireProblem(t, c.file, Options{}, c.line, c.cause) })
	}
}

func TestLimits(t *testing.T) {
	count := func(file io.ReadSeeker) (n int, report Report) {
		report, err := Read(t.Context(), file, Options{Headers: CodeHeaders()}, func(Value) error { n++; return nil })
		require.NoError(t, err)
		return n, report
	}
	n, report := count(strings.NewReader("code\n" + strings.Repeat("A\n", MaxRows+1)))
	require.Equal(t, MaxRows, n)
	require.Len(t, report.Problems, 1)
	require.Contains(t, report.Problems[0].Message.String(), "1,000,000 rows")

	// The size alone refuses it: there is nothing behind this reader.
	_, report = count(io.NewSectionReader(nil, 0, MaxFileBytes+1))
	require.Contains(t, report.Problems[0].Message.String(), "100 MB")

	_, report = count(strings.NewReader("code\n" + strings.Repeat("#N/A\n", 3*MaxProblems)))
	require.Len(t, report.Problems, MaxProblems)
}

func TestFaultsAreNotBlamedOnTheFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Read(ctx, strings.NewReader("A1\n"), Options{}, nil)
	require.ErrorIs(t, err, context.Canceled)

	full := errors.New("disk full")
	_, err = Read(t.Context(), strings.NewReader("A1\n"), Options{}, func(Value) error { return full })
	require.ErrorIs(t, err, full)
}

func FuzzRead(f *testing.F) {
	for _, file := range sameCodes() {
		f.Add([]byte(file), "", false)
	}
	for _, c := range refusals() {
		f.Add([]byte(c.file[:min(len(c.file), 400)]), "", false)
	}
	f.Add([]byte("a;b\n1;2\n"), "B", false)
	f.Add([]byte(`<row r="2"><c r="B2" t="s"><v>0</v></c></row><row><c r="B3" s="1"><v>12</v></c></row>`), "", true)
	f.Add([]byte(`<row><c t="inlineStr"><is><t>A_x0031_</t></is></c><c><f>1</f></c></row>`), "S!A", true)
	f.Fuzz(func(t *testing.T, data []byte, column string, asSheet bool) {
		// Mutating a whole archive would only ever test its checksum.
		if asSheet {
			data = []byte(rawWorkbook(t, string(data), "<si><t>code</t></si>"))
		}
		values, line := 0, 0
		report, err := Read(t.Context(), bytes.NewReader(data), Options{Headers: CodeHeaders(), Column: column}, func(v Value) error {
			require.NotEmpty(t, v.Text)
			require.Equal(t, intact, inspect(v.Text))
			require.Equal(t, strings.TrimSpace(v.Text), v.Text)
			require.True(t, asSheet || v.Line > line, "lines rise")
			values, line = values+1, v.Line
			return nil
		})
		require.NoError(t, err)
		require.True(t, values > 0 || len(report.Problems) > 0, "a file gives values or says why not")
	})
}
