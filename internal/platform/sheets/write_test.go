package sheets

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func TestCSVKeepsFormulasAsText(t *testing.T) {
	var out bytes.Buffer
	w, err := NewCSV(&out, []Column{{Name: "a"}, {Name: "b"}, {Name: "c"}})
	require.NoError(t, err)
	require.NoError(t, w.Write(Text("=1+1"), Text("@SUM(1)"), Text(" ＋1")))
	require.NoError(t, w.Write(Text("x;=1"), Text("\t\"q\""), Number("=1")))
	require.NoError(t, w.Write(Number("-8.20"), Cell{}, Time(time.Date(2027, 1, 2, 3, 4, 5, 0, time.FixedZone("", 3600)))))
	require.NoError(t, w.Close())
	require.Equal(t, utf8Mark+"a,b,c\r\n'=1+1,'@SUM(1),' ＋1\r\n\"x;=1\",\"'\t\"\"q\"\"\",'=1\r\n-8.20,,2027-01-02 03:04:05\r\n", out.String())
}

func TestWorkbookCellsHaveTheirTypes(t *testing.T) {
	var out bytes.Buffer
	w, err := NewXLSX(&out, "Orders", make([]Column, 7))
	require.NoError(t, err)
	at := time.Date(2027, 1, 1, 16, 30, 5, 0, time.UTC).In(time.FixedZone("", 8*3600))
	const awkward = " <a href=\"x\">&\x01_x0041_\r\n"
	require.NoError(t, w.Write(Text("9007199254740993"), Text("=1+1"), Text(awkward), Number("8.20"), Number("1.250"), Number("5800"), Time(at)))
	require.NoError(t, w.Close())

	f, err := excelize.OpenReader(&out)
	require.NoError(t, err)
	rows, err := f.GetRows("Orders")
	require.NoError(t, err)
	require.Equal(t, []string{"9007199254740993", "=1+1", awkward, "8.20", "1.250", "5800", "2027-01-02 00:30:05"}, rows[1])
	for ref, want := range map[string]excelize.CellType{
		"A2": excelize.CellTypeInlineString, "B2": excelize.CellTypeInlineString,
		"D2": excelize.CellTypeUnset, "G2": excelize.CellTypeUnset, // A cell without a type is a number.
	} {
		got, err := f.GetCellType("Orders", ref)
		require.NoError(t, err)
		require.Equal(t, want, got, ref)
	}
}

func TestLongWorkbookContinuesOnFurtherSheets(t *testing.T) {
	var out bytes.Buffer
	w, err := newXLSX(&out, "Orders", []Column{{Name: "id"}}, 3)
	require.NoError(t, err)
	for _, id := range []string{"1", "2", "3", "4"} {
		require.NoError(t, w.Write(Text(id)))
	}
	require.NoError(t, w.Close())

	f, err := excelize.OpenReader(&out)
	require.NoError(t, err)
	require.Equal(t, []string{"Orders", "Orders 2"}, f.GetSheetList())
	rows, err := f.GetRows("Orders 2")
	require.NoError(t, err)
	require.Equal(t, [][]string{{"id"}, {"3"}, {"4"}}, rows)
}

func TestWrittenFilesReadBack(t *testing.T) {
	values := []string{"00123", "=1+1", "'=2", "+8613800000000", `a,"b";c`, "张三", "_x0041_"}
	columns := []Column{{Name: "code"}, {Name: "note"}}
	var csv, xlsx bytes.Buffer
	csvWriter, err := NewCSV(&csv, columns)
	require.NoError(t, err)
	xlsxWriter, err := NewXLSX(&xlsx, "Codes", columns)
	require.NoError(t, err)
	for w, out := range map[Writer]*bytes.Buffer{csvWriter: &csv, xlsxWriter: &xlsx} {
		for _, value := range values {
			require.NoError(t, w.Write(Text(value), Text("x")))
		}
		require.NoError(t, w.Close())
		requireValues(t, out.String(), Options{}, values...)
	}
}
