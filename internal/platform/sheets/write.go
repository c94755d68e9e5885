package sheets

import (
	"bufio"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A Column heads one column of a written table.
type Column struct {
	Name string
	// Width is in characters, and matters in a workbook only.
	Width int
}

// A Cell is one value to write. The zero Cell is empty.
type Cell struct {
	kind cellKind
	text string
	time time.Time
}

type cellKind uint8

const (
	textCell cellKind = iota
	numberCell
	timeCell
)

// Text is a cell that a spreadsheet neither converts nor runs.
func Text(text string) Cell { return Cell{text: text} }

// Number is a decimal such as "8.20", shown with the places that it is given.
// Anything else, or more digits than a spreadsheet keeps, is written as text.
func Number(decimal string) Cell {
	whole, fraction, point := strings.Cut(strings.TrimPrefix(decimal, "-"), ".")
	if !allDigits(whole) || point && !allDigits(fraction) || len(whole)+len(fraction) > exactDigits || len(fraction) > maxPlaces {
		return Text(decimal)
	}
	return Cell{kind: numberCell, text: decimal}
}

// Time is a date and time, as the clock reads in t's own location.
func Time(t time.Time) Cell { return Cell{kind: timeCell, time: t} }

const timeLayout = time.DateTime

// A Writer writes a table row by row. The file is whole only after Close,
// which does not close the underlying writer.
type Writer interface {
	Write(cells ...Cell) error
	Close() error
}

// csvWriter is not encoding/csv, which leaves a cell with a semicolon or tab
// unquoted: European Excel would split it there and run what follows.
type csvWriter struct {
	out  *bufio.Writer
	line []byte
}

// NewCSV starts a CSV file in UTF-8 with a mark, without which Excel assumes
// the system's code page.
func NewCSV(w io.Writer, columns []Column) (Writer, error) {
	c := &csvWriter{out: bufio.NewWriterSize(w, 64<<10)}
	if _, err := c.out.WriteString(utf8Mark); err != nil {
		return nil, err
	}
	return c, c.Write(headerCells(columns)...)
}

func headerCells(columns []Column) []Cell {
	cells := make([]Cell, len(columns))
	for i, c := range columns {
		cells[i] = Text(c.Name)
	}
	return cells
}

func (c *csvWriter) Write(cells ...Cell) error {
	line := c.line[:0]
	for i, cell := range cells {
		if i > 0 {
			line = append(line, ',')
		}
		switch cell.kind {
		case timeCell:
			line = cell.time.AppendFormat(line, timeLayout)
		case numberCell:
			line = append(line, cell.text...)
		case textCell:
			line = append(line, csvText(cell.text)...)
		}
	}
	c.line = append(line, "\r\n"...)
	_, err := c.out.Write(c.line)
	return err
}

func (c *csvWriter) Close() error { return c.out.Flush() }

func csvText(text string) string {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	if runsAsFormula(text) {
		text = "'" + text
	}
	if !strings.ContainsAny(text, "\",;\t\r\n") {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

// runsAsFormula reports text that some spreadsheet would calculate. Leading
// apostrophes are looked past, so that adding one can always be undone.
func runsAsFormula(text string) bool {
	text = strings.TrimLeft(text, "'")
	if text != "" && (text[0] == '\t' || text[0] == '\r' || text[0] == '\n') {
		return true
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.ContainsRune("=+-@＝＋－＠", first)
}
