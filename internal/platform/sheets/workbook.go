package sheets

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"
)

const (
	// maxDirectoryBytes bounds the list of a workbook's parts, which is held in memory.
	maxDirectoryBytes = 2 << 20
	// maxIndexBytes bounds the parts that describe the rest: sheet names, links and styles.
	maxIndexBytes = 32 << 20
	// maxSheets is how many visible sheets are searched for the column.
	maxSheets = 256
)

// A workbook is an xlsx file read straight from its XML. Excelize's streaming
// reader holds the whole file in memory and does not tell a number cell from a
// text cell, which is the only way to know that digits were lost.
type workbook struct {
	parts   map[string]*zip.File
	sheets  []sheet
	formats []numberFormat // By style index.
	strings sharedStrings
}

type sheet struct{ name, part string }

func damagedWorkbook() *Problem {
	return NewProblem(0, "sheets.damagedWorkbook")
}

func (c *collector) readWorkbook(file *io.SectionReader, opts Options) (err error) {
	book := &workbook{parts: map[string]*zip.File{}}
	defer func() {
		if closeErr := book.strings.close(); err == nil {
			err = closeErr
		}
	}()
	if err := book.open(file); err != nil {
		return err
	}
	candidates, column := book.sheets, opts.Column
	for _, s := range book.sheets {
		if prefix := s.name + "!"; len(opts.Column) >= len(prefix) && strings.EqualFold(opts.Column[:len(prefix)], prefix) {
			candidates, column = []sheet{s}, opts.Column[len(prefix):]
		}
	}
	want := newWanted(opts.Headers, column)
	chosen, err := book.chooseSheet(candidates, want)
	if err != nil {
		return err
	}
	if len(book.sheets) > 1 {
		c.report.Column = chosen.name + "!"
	}
	return book.withSheet(chosen, func(t table) error { return c.readTable(t, want) })
}

// chooseSheet takes the only sheet with the header, or else the only one in use.
func (b *workbook) chooseSheet(candidates []sheet, want wanted) (sheet, error) {
	var used, headed []sheet
	for _, s := range candidates {
		err := b.withSheet(s, func(t table) error {
			head, err := readHead(t)
			if len(head) > 0 {
				used = append(used, s)
			}
			if want.headerRow(head) >= 0 {
				headed = append(headed, s)
			}
			return err
		})
		if err != nil {
			return sheet{}, err
		}
	}
	if len(headed) > 0 {
		used = headed
	}
	switch len(used) {
	case 0:
		return sheet{}, noValues()
	case 1:
		return used[0], nil
	}
	return sheet{}, NewProblem(0, "sheets.ambiguousSheet", "First", excerpt(used[0].name), "Second", excerpt(used[1].name), "Example", excerpt(used[0].name)+"!")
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
	if b.parts[main] == nil || !strings.HasPrefix(path.Base(main), "workbook") || path.Ext(main) != ".xml" {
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

func (b *workbook) listSheets(main string, links links) error {
	return b.eachElement(main, func(e xml.StartElement, _ string) error {
		if state := attr(e, "state"); e.Name.Local != "sheet" || state != "" && state != "visible" {
			return nil
		}
		for _, l := range links {
			if l.id == attr(e, "id") && l.kind == "worksheet" {
				b.sheets = append(b.sheets, sheet{attr(e, "name"), l.part})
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

func partKey(name string) string {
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
