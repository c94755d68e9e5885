package sheets

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

// withRows is a workbook saved by Excelize, with the XML of its rows replaced.
func withRows(t *testing.T, rows string) string {
	saved := book(t, [][]any{{"shared"}})
	archive, err := zip.NewReader(strings.NewReader(saved), int64(len(saved)))
	require.NoError(t, err)
	parts := map[string]string{}
	for _, f := range archive.File {
		body, err := fs.ReadFile(archive, f.Name)
		require.NoError(t, err)
		parts[f.Name] = string(body)
	}
	parts["xl/worksheets/sheet1.xml"] = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">` +
		`<sheetData>` + rows + `</sheetData></worksheet>`
	return zipped(t, parts)
}

func TestEveryFormOfCellIsReadAsExcelizeReadsIt(t *testing.T) {
	for cell, want := range map[string]string{
		`<c t="inlineStr"><v>AB12</v><is><t>AB12</t></is></c>`:                                  "AB12",
		`<c t="inlineStr"><v>0</v><is><r><t>AB</t></r><r><rPr><b/></rPr><t>12</t></r></is></c>`: "AB12",
		`<c t="inlineStr"><v>AB12</v></c>`:                                                      "AB12",
		`<c t="inlineStr"><is><t>AB12</t><rPh sb="0" eb="1"><t>guide</t></rPh></is></c>`:        "AB12",
		`<c t="inlineStr"><is><t><![CDATA[A&B]]>&#49;</t></is></c>`:                             "A&B1",
		`<c t="inlineStr"><is><t>_x0041__x0042_12</t></is></c>`:                                 "AB12",
		`<c t="s"><v>0</v><is><t>other</t></is></c>`:                                            "shared",
		`<c t="str"><f>"AB"&amp;12</f><v>AB12</v></c>`:                                          "AB12",
		`<c><v>12</v><is><t>12</t></is></c>`:                                                    "12",
	} {
		t.Run(cell, func(t *testing.T) {
			file := withRows(t, `<row><c t="str"><v>code</v></c></row><row>`+cell+`</row>`)
			requireValues(t, file, Options{}, want)
			other, err := excelize.OpenReader(strings.NewReader(file))
			require.NoError(t, err)
			rows, err := other.GetRows("Sheet1")
			require.NoError(t, err)
			require.Equal(t, [][]string{{"code"}, {want}}, rows)
			require.NoError(t, other.Close())
		})
	}
}

func TestANumberThatExcelizeShowsAsADateIsNeverAValue(t *testing.T) {
	const serial, lastBuiltIn = 46447, 81
	f := excelize.NewFile(excelize.Options{CultureInfo: excelize.CultureNameZhCN})
	dates := 0
	for id := range lastBuiltIn + 1 {
		ref := fmt.Sprint("A", id+1)
		style, err := f.NewStyle(&excelize.Style{NumFmt: id})
		require.NoError(t, err)
		require.NoError(t, f.SetCellInt("Sheet1", ref, serial))
		require.NoError(t, f.SetCellStyle("Sheet1", ref, ref, style))
		shown, err := f.GetCellValue("Sheet1", ref)
		require.NoError(t, err)
		if strings.ContainsAny(shown, "-/:%年月时") {
			dates++
			require.Equal(t, converted, builtInFormat(fmt.Sprint(id)).damage, "format %d shows %s", id, shown)
		}
	}
	require.Greater(t, dates, 20)
	for thai := 67; thai <= lastBuiltIn; thai++ {
		require.Equal(t, converted, builtInFormat(fmt.Sprint(thai)).damage, thai)
	}
	for _, format := range []string{"ว/ด/ปปปป", "bbbb", "[$-411]ggge", "aaaa", "[h]"} {
		requireProblem(t, book(t, [][]any{{"code"}, {formatted{serial, format}}}), Options{}, 2, "into a date")
	}
}

func TestPackagesThatTheStandardAllowsAreRead(t *testing.T) {
	const rows, shared = `<row><c t="s"><v>0</v></c></row>`, `<si><t>_xD842__xDFB7_野1</t></si>`
	requireValues(t, rawWorkbook(t, rows, shared), Options{}, "𠮷野1")
	requireProblem(t, rawWorkbook(t, rows, `<si><t>A_xD842_1</t></si>`), Options{}, 1, "damaged")
	requireValues(t, rawWorkbook(t, `<row><c><v>12</v><extLst><ext><v>3</v></ext></extLst></c></row>`, ""), Options{}, "12")

	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		parts := rawParts(rows, shared)
		for name, body := range parts {
			parts[name] = encode(unicode.UTF16(order, unicode.UseBOM), `<?xml version="1.0" encoding="UTF-16"?>`+body)
		}
		requireValues(t, zipped(t, parts), Options{}, "𠮷野1")
	}

	parts := rawParts(rows, shared)
	parts["_rels/.rels"] = `<Relationships><Relationship Type="x/officeDocument" Target="xl/my%20book.xml"/></Relationships>`
	parts["xl/my book.xml"], parts["xl/_rels/my book.xml.rels"] = parts["xl/workbook.xml"], parts["xl/_rels/workbook.xml.rels"]
	delete(parts, "xl/workbook.xml")
	requireValues(t, zipped(t, parts), Options{}, "𠮷野1")
	parts["xl/my book.xml"] = "<document/>"
	requireProblem(t, zipped(t, parts), Options{}, 0, "not an .xlsx")
}
