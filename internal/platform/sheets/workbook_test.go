package sheets

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// formatted is a cell value with a number format.
type formatted struct {
	value  any
	format string
}

// book saves sheets, each a list of rows, with an independent implementation.
func book(t *testing.T, sheets ...[][]any) string {
	t.Helper()
	f := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprintf("Sheet%d", i+1)
		_, err := f.NewSheet(name)
		require.NoError(t, err)
		for y, cells := range rows {
			for x, value := range cells {
				ref := fmt.Sprintf("%s%d", columnName(x), y+1)
				if v, ok := value.(formatted); ok {
					style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &v.format})
					require.NoError(t, err)
					require.NoError(t, f.SetCellStyle(name, ref, ref, style))
					value = v.value
				}
				require.NoError(t, f.SetCellValue(name, ref, value))
			}
		}
	}
	out, err := f.WriteToBuffer()
	require.NoError(t, err)
	return out.String()
}

func rawParts(rows, shared string) map[string]string {
	return map[string]string{
		"xl/workbook.xml": `<workbook><sheets><sheet name="Old" state="hidden" r:id="a"/><sheet name="S" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/s.xml"/>` +
			`<Relationship Id="b" Type="x/sharedStrings" Target="t.xml"/></Relationships>`,
		"xl/s.xml": "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		"xl/t.xml": "<sst>" + shared + "</sst>",
	}
}

func rawWorkbook(t testing.TB, rows, shared string) string { return zipped(t, rawParts(rows, shared)) }

func zipped(t testing.TB, parts map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, body := range parts {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		require.NoError(t, err)
		_, err = io.WriteString(w, body)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.String()
}

func TestWorkbookValuesAreReadAsShown(t *testing.T) {
	file := book(t, [][]any{
		{"春季活动"}, {}, {"日期", "兑换码"},
		{time.Now(), " 00123 "}, {nil, 42, "a note"}, {nil, formatted{123, "000000"}},
		{nil, formatted{1234, `"GC"\-000-000`}}, {nil, 999999999999999}, {nil, "9007199254740993"},
		{nil, formatted{7, "0_);[Red](0)"}},
	})
	requireValues(t, file, Options{}, "00123", "42", "000123", "GC-001-234", "999999999999999", "9007199254740993", "7")

	requireValues(t, rawWorkbook(t,
		`<row><c t="s"><v>0</v></c></row><row><c><v>1.2345678901E+11</v></c></row>`+
			`<row><c t="str"><f>A1</f><v>F1</v></c></row><row><c t="str"><f>""</f><v></v></c></row>`+
			`<x:row><x:c t="inlineStr"><x:is><x:t>I_x005F_x0031_</x:t></x:is></x:c></x:row>`,
		`<si><r><t>R</t></r><r><t>1</t></r><rPh><t>guide</t></rPh></si>`),
		Options{}, "R1", "123456789010", "F1", "I_x0031_")
}

func TestMangledCellsAreRefused(t *testing.T) {
	for _, c := range []struct {
		value any
		cause string
	}{
		{int64(1234567890123456), "more than 15 digits"},
		{1.23e18, "more than 15 digits"},
		{"1.23E+18", "scientific notation"},
		{formatted{12000, "0.00E+00"}, "scientific notation"},
		{time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC), "into a date"},
		{formatted{46447, `m"月"d"日"`}, "into a date"},
		{12.5, "a decimal"},
		{true, "truth value"},
	} {
		requireProblem(t, book(t, [][]any{{"code"}, {}, {c.value}}), Options{}, 3, c.cause)
	}
	requireProblem(t, rawWorkbook(t, `<row r="7"><c><f>A1</f></c></row>`, ""), Options{}, 7, "without a result")
	requireProblem(t, rawWorkbook(t, `<row><c t="e"><v>#REF!</v></c></row>`, ""), Options{}, 1, "spreadsheet error")
}

func TestChoosingTheSheet(t *testing.T) {
	notes, first, second := [][]any{{"Read me"}}, [][]any{{"code"}, {"A1"}}, [][]any{{"code"}, {"B2"}}
	requireValues(t, book(t, nil, [][]any{{"A1"}}), Options{}, "A1")
	requireProblem(t, book(t, first, second), Options{}, 0, `sheet "Sheet1" and sheet "Sheet2"`)
	requireValues(t, book(t, first, second), Options{Column: "sheet2!"}, "B2")

	values, report := read(t, book(t, notes, first), Options{})
	require.Equal(t, []string{"A1"}, values)
	require.Equal(t, "Sheet2!code", report.Column)
	require.Empty(t, report.Problems)
}

func TestBrokenWorkbooksAreRefused(t *testing.T) {
	good := rawWorkbook(t, `<row><c><v>1111</v></c></row>`, "")
	requireValues(t, good, Options{}, "1111")
	for _, file := range []string{
		good[:len(good)-30],
		strings.Replace(good, "1111", "2222", 1),
		rawWorkbook(t, `<row><c t="s"><v>5</v></c></row>`, ""),
		rawWorkbook(t, `<row><c><v>`+strings.Repeat("1", maxTokenBytes+1)+`</v></c></row>`, ""),
	} {
		requireProblem(t, file, Options{}, 0, "damaged")
	}

	archiveOf := func(header *zip.FileHeader) string {
		var out bytes.Buffer
		archive := zip.NewWriter(&out)
		_, err := archive.CreateRaw(header)
		require.NoError(t, err)
		require.NoError(t, archive.Close())
		return out.String()
	}
	requireProblem(t, archiveOf(&zip.FileHeader{Name: "xl/a.xml", UncompressedSize64: MaxUnpackedBytes + 1}), Options{}, 0, "limit of 1024 MB")
	requireProblem(t, archiveOf(&zip.FileHeader{Name: "content.xml"}), Options{}, 0, "not an .xlsx")
}

func TestSharedStringsMoveToDisk(t *testing.T) {
	var table sharedStrings
	text := func(i int) string { return fmt.Sprintf("%01000d", i) }
	const count = 2*stringBufferBytes/1000 + 50
	for i := range count {
		require.NoError(t, table.add(text(i)))
	}
	require.Less(t, len(table.tail), stringBufferBytes)
	for i := range count {
		got, err := table.get(i)
		require.NoError(t, err)
		require.Equal(t, text(i), got)
	}
	require.NoError(t, table.close())
}

func TestFormatsWithOptionalDigitsKeepWhatTheyShow(t *testing.T) {
	for format, shown := range map[string]string{
		"#000000": "001230", "00000#": "001230", `"GC"#`: "GC1230", `"GC-"General`: "GC-1230",
		"General": "1230", "###0": "1230", "#,##0": "1230", `###\-####`: "1230",
	} {
		require.Equal(t, cell{text: shown}, parseFormat(format).apply("1230"), format)
	}
}
