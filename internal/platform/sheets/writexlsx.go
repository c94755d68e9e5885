package sheets

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// Workbooks are written by hand because Excelize packs the whole archive in memory before it writes a byte
// (File.WriteTo), even when the rows were streamed, and an export has no limit on its rows.

const (
	// sheetRows is Excel's limit for one sheet, the header included.
	sheetRows = 1 << 20
	// maxPlaces is the most decimal places that a currency has.
	maxPlaces = 4
)

// Indexes into the cellXfs of stylesXML.
const (
	headerStyle = 1 + iota
	textStyle
	timeStyle
	wholeNumberStyle // One more style follows for each decimal place.
)

const (
	xmlHeader     = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas       = "http://schemas.openxmlformats.org/"
	mainNamespace = schemas + "spreadsheetml/2006/main"
	linkTypes     = schemas + "officeDocument/2006/relationships"
	contentTypes  = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	// XLSXContentType is the media type of a workbook.
	XLSXContentType = contentTypes + "sheet"
)

// xlsxWriter compresses rows straight into the output. Excelize's stream
// writer assembles the finished archive in memory.
type xlsxWriter struct {
	archive *zip.Writer
	out     *bufio.Writer
	name    string
	columns []Column
	letters []string
	maxRows int

	sheets []string // The names of those started so far.
	parts  int      // How many sheets the current table has.
	rows   int      // On the current sheet.
	row    []byte
}

// A Workbook can hold several tables.
type Workbook interface {
	Writer
	// NextTable ends the table that is being written, and starts another on a new sheet.
	NextTable(name string, columns []Column) error
}

// NewXLSX starts a workbook whose first sheet is called name, which must be a
// valid sheet name. Rows past Excel's limit continue on "name 2" and so on,
// each with the header.
func NewXLSX(w io.Writer, name string, columns []Column) (Workbook, error) {
	return newXLSX(w, name, columns, sheetRows)
}

func newXLSX(w io.Writer, name string, columns []Column, maxRows int) (Workbook, error) {
	x := &xlsxWriter{archive: zip.NewWriter(w), maxRows: maxRows}
	x.archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	return x, x.startTable(name, columns)
}

func (x *xlsxWriter) NextTable(name string, columns []Column) error {
	if err := x.endSheet(); err != nil {
		return err
	}
	return x.startTable(name, columns)
}

func (x *xlsxWriter) startTable(name string, columns []Column) error {
	x.name, x.columns, x.letters, x.parts = name, columns, nil, 0
	for i := range columns {
		x.letters = append(x.letters, columnName(i))
	}
	return x.startSheet()
}

func (x *xlsxWriter) startSheet() error {
	name := x.name
	if x.parts++; x.parts > 1 {
		name += " " + strconv.Itoa(x.parts)
	}
	x.sheets, x.rows = append(x.sheets, name), 0
	part, err := x.archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(x.sheets)))
	if err != nil {
		return err
	}
	x.out = bufio.NewWriterSize(part, 64<<10)
	start := xmlHeader + `<worksheet xmlns="` + mainNamespace + `"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`
	for i, c := range x.columns {
		start += fmt.Sprintf(`<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, max(c.Width, len(c.Name))+2)
	}
	if _, err := x.out.WriteString(start + `</cols><sheetData>`); err != nil {
		return err
	}
	return x.writeRow(headerCells(x.columns), headerStyle)
}

func (x *xlsxWriter) endSheet() error {
	if _, err := x.out.WriteString(`</sheetData></worksheet>`); err != nil {
		return err
	}
	return x.out.Flush()
}

func (x *xlsxWriter) Write(cells ...Cell) error {
	if len(cells) > len(x.columns) {
		return fmt.Errorf("row of %d cells in a table of %d columns", len(cells), len(x.columns))
	}
	if x.rows == x.maxRows {
		if err := x.endSheet(); err != nil {
			return err
		}
		if err := x.startSheet(); err != nil {
			return err
		}
	}
	return x.writeRow(cells, textStyle)
}

func (x *xlsxWriter) writeRow(cells []Cell, styleOfText int) error {
	x.rows++
	line := strconv.Itoa(x.rows)
	b := append(append(append(x.row[:0], `<row r="`...), line...), `">`...)
	for i, c := range cells {
		// Excel has no dates before March 1900 or after 9999.
		if c.kind == timeCell && (c.time.Year() <= 1900 || c.time.Year() > 9999) {
			c = Text(c.time.Format(timeLayout))
		}
		if c.kind == textCell && c.text == "" {
			continue
		}
		b = append(append(append(append(b, `<c r="`...), x.letters[i]...), line...), `" s="`...)
		switch c.kind {
		case textCell:
			b = append(strconv.AppendInt(b, int64(styleOfText), 10), `" t="inlineStr"><is><t`...)
			if strings.TrimSpace(c.text) != c.text {
				b = append(b, ` xml:space="preserve"`...)
			}
			b = append(appendEscaped(append(b, '>'), c.text), `</t></is></c>`...)
		case numberCell:
			_, fraction, _ := strings.Cut(c.text, ".")
			b = append(strconv.AppendInt(b, int64(wholeNumberStyle+len(fraction)), 10), `"><v>`...)
			b = append(append(b, c.text...), `</v></c>`...)
		case timeCell:
			b = append(strconv.AppendInt(b, timeStyle, 10), `"><v>`...)
			b = append(strconv.AppendFloat(b, serialDate(c.time), 'f', -1, 64), `</v></c>`...)
		}
	}
	x.row = append(b, `</row>`...)
	_, err := x.out.Write(x.row)
	return err
}

// serialDate counts days as Excel does, on the wall clock of t's location.
func serialDate(t time.Time) float64 {
	const unixEpochSerial, daySeconds = 25569, 86400
	_, offset := t.Zone()
	return unixEpochSerial + float64(t.Unix()+int64(offset))/daySeconds
}

func appendEscaped(b []byte, text string) []byte {
	for i, r := range text {
		switch {
		case r == '<':
			b = append(b, "&lt;"...)
		case r == '>':
			b = append(b, "&gt;"...)
		case r == '&':
			b = append(b, "&amp;"...)
		case r == '"':
			b = append(b, "&quot;"...)
		case r < ' ' && r != '\t' && r != '\n', r == 0xfffe, r == 0xffff,
			r == '_' && cellEscapes.MatchString(text[i:min(i+len("_x0000_"), len(text))]):
			b = fmt.Appendf(b, "_x%04X_", r)
		default:
			b = append(b, string(r)...)
		}
	}
	return b
}

func (x *xlsxWriter) Close() error {
	if err := x.endSheet(); err != nil {
		return err
	}
	var types, sheets, links string
	for i, name := range x.sheets {
		types += fmt.Sprintf(`<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="%sworksheet+xml"/>`, i+1, contentTypes)
		sheets += fmt.Sprintf(`<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, appendEscaped(nil, name), i+1)
		links += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, i+1, linkTypes)
	}
	const linksStart = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	for _, part := range []struct{ name, body string }{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentTypes + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentTypes + `styles+xml"/>` + types + `</Types>`},
		{"_rels/.rels", linksStart + `<Relationship Id="rId1" Type="` + linkTypes + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + mainNamespace + `" xmlns:r="` + linkTypes + `">` +
			`<bookViews><workbookView/></bookViews><sheets>` + sheets + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", linksStart + links + `<Relationship Id="styles" Type="` + linkTypes + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", stylesXML()},
	} {
		w, err := x.archive.Create(part.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, xmlHeader+part.body); err != nil {
			return err
		}
	}
	return x.archive.Close()
}

func stylesXML() string {
	const textFormat, firstCustomFormat = 49, 164
	style := func(format, font int) string {
		return fmt.Sprintf(`<xf numFmtId="%d" fontId="%d" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`, format, font)
	}
	codes := []string{`yyyy\-mm\-dd\ hh:mm:ss`, "0"}
	for places := range maxPlaces {
		codes = append(codes, "0."+strings.Repeat("0", places+1))
	}
	formats, styles := "", style(0, 0)+style(textFormat, 1)+style(textFormat, 0)
	for i, code := range codes {
		formats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomFormat+i, code)
		styles += style(firstCustomFormat+i, 0)
	}
	return fmt.Sprintf(`<styleSheet xmlns="%s"><numFmts count="%d">%s</numFmts>`+
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>`+
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>`+
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>`+
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>`+
		`<cellXfs count="%d">%s</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
		mainNamespace, len(codes), formats, timeStyle+len(codes), styles)
}
