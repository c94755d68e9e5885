// Package sheets reads a column of values, and any beside it, from the files that spreadsheets
// save, and writes tables that spreadsheets open correctly. Both directions
// stream, so memory does not grow with the number of rows.
package sheets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
)

const (
	// MaxFileBytes is the size of the largest file that Read accepts.
	MaxFileBytes = 100 << 20
	// MaxRows is the most rows below the header that Read accepts.
	MaxRows = 1_000_000
	// MaxUnpackedBytes is the most that a workbook may unpack to.
	MaxUnpackedBytes = 1 << 30
	// MaxValueBytes is the length of the longest value, in UTF-8.
	MaxValueBytes = 255
	// MaxProblems is how many problems are reported, and how many warnings.
	MaxProblems = 100

	// maxCellBytes is how much of a cell is kept: enough to see that it is too long.
	maxCellBytes = 1024
	// maxColumns is Excel's own limit.
	maxColumns = 16384
	// headRows is how many filled rows are searched for the header.
	headRows = 100
)

// Options say which column to read.
type Options struct {
	// Headers are the names under which the column is recognised.
	Headers Headers
	// Column overrides Headers with a header, a letter or a number from 1.
	// In a workbook, "Sheet!" before it, or alone, picks the sheet.
	Column string
	// Others are further columns to read beside it. A file may lack them.
	Others []Headers
	// Prose is for names and addresses. They may hold commas and line breaks, and need not look alike.
	Prose bool
	// Encoding is that of a text file without a byte order mark. If it is nil, it is guessed.
	Encoding encoding.Encoding
}

// A Value is one cell of the column, without its padding.
type Value struct {
	Line int
	Text string
	// Others has the row's text under each of Options.Others, or "".
	Others []string
}

type cell struct {
	text string
	// damage is set where the file itself shows that text cannot be trusted.
	damage damage
}

// A row has at least one filled cell.
type row struct {
	line  int
	cells []cell
	// hidden is true for a row that a spreadsheet does not show.
	hidden bool
}

// A table yields rows, then io.EOF. A *Problem ends the reading.
type table interface {
	next() (row, error)
}

// Read passes each value of the column to emit, in order. A *Problem from emit
// joins the report; any other error stops the reading and is returned. Values
// are emitted before later problems are known, so the caller must discard them
// if the report has any.
func Read(ctx context.Context, file io.ReadSeeker, opts Options, emit func(Value) error) (Report, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return Report{}, fmt.Errorf("measure file: %w", err)
	}
	src := &source{ctx: ctx, file: file}
	c := &collector{emit: emit, opts: opts}
	err = c.readFile(io.NewSectionReader(src, 0, size))
	if src.err != nil {
		// A failing disk or a cancelled request is not the file's fault.
		return Report{}, fmt.Errorf("read file: %w", src.err)
	}
	if err := c.addProblem(err); err != nil {
		return Report{}, err
	}
	return c.report, nil
}

func (c *collector) readFile(file *io.SectionReader) error {
	if file.Size() > MaxFileBytes {
		return NewProblem(0, "sheets.fileTooLarge", "Max", MaxFileBytes>>20)
	}
	start := make([]byte, 512)
	n, err := file.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	start = start[:n]
	if bytes.HasPrefix(start, []byte("PK\x03\x04")) {
		return c.readWorkbook(file)
	}
	if p := foreignFormat(start); p != nil {
		return p
	}
	return c.readText(file, start)
}

// foreignFormat recognises the files that get picked by mistake.
func foreignFormat(start []byte) *Problem {
	if bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")) {
		return NewProblem(0, "sheets.oldWorkbook")
	}
	start = bytes.TrimLeft(bytes.TrimPrefix(start, []byte(utf8Mark)), " \t\r\n")
	for name, marks := range map[string][]string{
		"PDF": {"%PDF-"}, "PNG": {"\x89PNG"}, "JPEG": {"\xff\xd8\xff"}, "gzip": {"\x1f\x8b"}, "RTF": {`{\rtf`},
		"XML": {"<?xml"}, "HTML": {"<!DOCTYPE", "<!doctype", "<html", "<HTML", "<table"},
		"JSON": {`["`, `[{`, `{"`, "[\n", "{\n", "[\r", "{\r"},
	} {
		for _, mark := range marks {
			if bytes.HasPrefix(start, []byte(mark)) {
				return NewProblem(0, "sheets.wrongFormat", "Format", name)
			}
		}
	}
	return nil
}

// source gives random access to a file, stops when the context ends, and
// remembers a failure, which decoders would report as a malformed file.
type source struct {
	ctx  context.Context
	file io.ReadSeeker
	err  error
}

func (s *source) ReadAt(p []byte, off int64) (n int, err error) {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err == nil {
		_, s.err = s.file.Seek(off, io.SeekStart)
	}
	if s.err != nil {
		return 0, s.err
	}
	n, err = io.ReadFull(s.file, p)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, io.EOF
	}
	s.err = err
	return n, err
}

// readHead takes the first rows of a table. With a *Problem it also returns
// the rows before it.
func readHead(t table) ([]row, error) {
	var head []row
	for len(head) < headRows {
		r, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return head, err
		}
		head = append(head, r)
	}
	return head, nil
}

func (r row) at(column int) cell {
	if column >= 0 && column < len(r.cells) {
		return r.cells[column]
	}
	return cell{}
}

func (c cell) filled() bool { return c.text != "" || c.damage != intact }

func (r row) filled() (n int) {
	for _, c := range r.cells {
		if c.filled() {
			n++
		}
	}
	return n
}
