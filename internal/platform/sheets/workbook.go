package sheets

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
)

const (
	// maxDirectoryBytes bounds the list of a workbook's parts, which is held in memory.
	maxDirectoryBytes = 2 << 20
	// maxIndexBytes bounds the parts that describe the rest: sheet names, links and styles.
	maxIndexBytes = 32 << 20
	// maxSheets is how many sheets are searched for the column.
	maxSheets = 256
)

// A workbook is an xlsx file read straight from its XML. Excelize can stream a sheet, but then gives each cell as
// bare text, without its type or number format. Only those show that a spreadsheet has turned a code into a date or
// cut its digits, and GetCellType loads the whole sheet into memory.
type workbook struct {
	parts   map[string]*zip.File
	sheets  []sheet
	formats []numberFormat // By style index.
	strings sharedStrings
}

type sheet struct {
	name, part string
	hidden     bool
}

func damagedWorkbook() *Problem {
	return NewProblem(0, "sheets.damagedWorkbook")
}

func (c *collector) readWorkbook(file *io.SectionReader) (err error) {
	book := &workbook{parts: map[string]*zip.File{}}
	defer func() {
		if closeErr := book.strings.close(); err == nil {
			err = closeErr
		}
	}()
	if err := book.open(file); err != nil {
		return err
	}
	candidates, column := book.sheets, c.opts.Column
	for _, s := range book.sheets {
		if prefix := s.name + "!"; len(c.opts.Column) >= len(prefix) && strings.EqualFold(c.opts.Column[:len(prefix)], prefix) {
			s.hidden = false // It was asked for.
			candidates, column = []sheet{s}, c.opts.Column[len(prefix):]
		}
	}
	want := newWanted(c.opts.Headers, column)
	inUse, err := book.sheetsInUse(candidates, want)
	if err != nil {
		return err
	}
	chosen, err := chooseSheet(inUse)
	if err != nil {
		return err
	}
	for _, s := range inUse {
		if s.sheet != chosen {
			c.warn(0, "sheets.sheetSkipped", "Sheet", excerpt(s.name), "Chosen", excerpt(chosen.name))
		}
	}
	if len(book.sheets) > 1 {
		c.report.Column = chosen.name + "!"
	}
	return book.withSheet(chosen, func(t table) error { return c.readTable(t, want) })
}

// A usedSheet has rows.
type usedSheet struct {
	sheet
	hasHeader bool
}

func (b *workbook) sheetsInUse(candidates []sheet, want wanted) ([]usedSheet, error) {
	var inUse []usedSheet
	for _, s := range candidates {
		err := b.withSheet(s, func(t table) error {
			head, err := readHead(t)
			if len(head) > 0 || err != nil {
				inUse = append(inUse, usedSheet{s, want.preferHeader(head).headerRow(head) >= 0})
			}
			return err
		})
		// A problem in one row, or in a hidden sheet, matters only if that sheet is read.
		if p, isProblem := errors.AsType[*Problem](err); err != nil && (!isProblem || p.Line == 0 && !s.hidden) {
			return nil, err
		}
	}
	return inUse, nil
}

// chooseSheet takes the only visible sheet with the header, or else the only one in use.
func chooseSheet(inUse []usedSheet) (sheet, error) {
	fitting := slices.DeleteFunc(slices.Clone(inUse), func(s usedSheet) bool { return s.hidden })
	if slices.ContainsFunc(fitting, func(s usedSheet) bool { return s.hasHeader }) {
		fitting = slices.DeleteFunc(fitting, func(s usedSheet) bool { return !s.hasHeader })
	}
	switch len(fitting) {
	case 0:
		return sheet{}, noValues()
	case 1:
		return fitting[0].sheet, nil
	}
	first, second := excerpt(fitting[0].name), excerpt(fitting[1].name)
	return sheet{}, NewProblem(0, "sheets.ambiguousSheet", "First", first, "Second", second, "Example", first+"!")
}

func (b *workbook) open(file *io.SectionReader) error {
	directory := &rationedFile{file, maxDirectoryBytes}
	archive, err := zip.NewReader(directory, file.Size())
	if err != nil {
		return damagedWorkbook()
	}
	directory.left = 1 << 62
	// archive/zip fails a part that outgrows its declared size, so the sum holds.
	var unpacked uint64
	for _, f := range archive.File {
		if unpacked += min(f.UncompressedSize64, MaxUnpackedBytes+1); unpacked > MaxUnpackedBytes {
			return NewProblem(0, "sheets.workbookTooLarge", "Max", MaxUnpackedBytes>>20)
		}
		b.parts[partKey(f.Name)] = f
	}

	main := "xl/workbook.xml"
	if links, err := b.links(""); err == nil && links.ofType("officeDocument") != "" {
		main = links.ofType("officeDocument")
	}
	if b.parts[main] == nil || !b.hasRoot(main, "workbook") {
		return NewProblem(0, "sheets.notWorkbook")
	}
	links, err := b.links(main)
	if err != nil {
		return err
	}
	if err := b.listSheets(main, links); err != nil {
		return err
	}
	if part := links.ofType("styles"); b.parts[part] != nil {
		if err := b.loadFormats(part); err != nil {
			return err
		}
	}
	if part := links.ofType("sharedStrings"); b.parts[part] != nil {
		return b.withPart(part, b.strings.load)
	}
	return nil
}

// hasRoot tells what a part is. Its name is the writer's choice.
func (b *workbook) hasRoot(part, name string) bool {
	root := ""
	_ = b.withPart(part, func(x *xmlStream) error { // A part that is not XML has no root.
		for root == "" {
			token, err := x.next()
			if err != nil {
				return err
			}
			if e, ok := token.(xml.StartElement); ok {
				root = e.Name.Local
			}
		}
		return nil
	})
	return root == name
}

func (b *workbook) listSheets(main string, links links) error {
	return b.eachElement(main, func(e xml.StartElement, _ string) error {
		if e.Name.Local != "sheet" {
			return nil
		}
		hidden := attr(e, "state") != "" && attr(e, "state") != "visible"
		for _, l := range links {
			if l.id == attr(e, "id") && l.kind == "worksheet" {
				b.sheets = append(b.sheets, sheet{attr(e, "name"), l.part, hidden})
				break
			}
		}
		if len(b.sheets) > maxSheets {
			return NewProblem(0, "sheets.tooManySheets", "Max", maxSheets)
		}
		return nil
	})
}

type link struct{ id, kind, part string }

type links []link

func (ls links) ofType(kind string) string {
	for _, l := range ls {
		if l.kind == kind {
			return l.part
		}
	}
	return ""
}

// links lists the parts that a part refers to; "" is the package itself.
func (b *workbook) links(part string) (links, error) {
	dir, name := path.Split(part)
	var found links
	err := b.eachElement(dir+"_rels/"+name+".rels", func(e xml.StartElement, _ string) error {
		if target := attr(e, "Target"); target != "" && len(found) < 16*maxSheets {
			if !strings.HasPrefix(target, "/") {
				target = dir + target
			}
			found = append(found, link{attr(e, "Id"), path.Base(attr(e, "Type")), partKey(target)})
		}
		return nil
	})
	return found, err
}

// partKey is the form in which the names of parts are compared. A link spells them as URLs.
func partKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:])
}

// eachElement visits the elements of a small part, with the name of the child
// of the root that each lies in.
func (b *workbook) eachElement(part string, visit func(e xml.StartElement, section string) error) error {
	if f := b.parts[part]; f != nil && f.UncompressedSize64 > maxIndexBytes {
		return NewProblem(0, "sheets.indexTooLarge", "Max", maxIndexBytes>>20)
	}
	return b.withPart(part, func(x *xmlStream) error {
		section := ""
		for {
			token, err := x.next()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			if e, ok := token.(xml.StartElement); ok {
				if x.depth == 2 {
					section = e.Name.Local
				}
				if err := visit(e, section); err != nil {
					return err
				}
			}
		}
	})
}

func (b *workbook) withPart(part string, read func(*xmlStream) error) error {
	f := b.parts[part]
	if f == nil {
		return damagedWorkbook()
	}
	r, err := f.Open()
	if err != nil {
		return damagedWorkbook()
	}
	defer func() { _ = r.Close() }() // Reading has reported any fault.
	return read(newXMLStream(r))
}

func (b *workbook) withSheet(s sheet, read func(table) error) error {
	return b.withPart(s.part, func(x *xmlStream) error { return read(&sheetTable{book: b, xml: x}) })
}

// rationedFile fails once it has given out its ration of bytes.
type rationedFile struct {
	file io.ReaderAt
	left int64
}

func (r *rationedFile) ReadAt(p []byte, off int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, zip.ErrFormat
	}
	return r.file.ReadAt(p, off)
}
