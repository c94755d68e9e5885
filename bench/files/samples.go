package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
)

// scatter maps each number to a different one, so that a file is in no order and has no repeats.
func scatter(i int) uint64 { return uint64(i) * 0x9e3779b97f4a7c15 }

func code(prefix string) func(int) string {
	return func(i int) string { return fmt.Sprintf("%016X-%s", scatter(i), prefix) }
}

func address(i int) string { return fmt.Sprintf("%x@example.com", scatter(i)) }

func csvFile(header string, rows int, value func(int) string) []byte {
	file := []byte("no," + header + ",note\r\n")
	for i := range rows {
		file = fmt.Appendf(file, "%d,%s,spring\r\n", i+1, value(i))
	}
	return file
}

// workbook keeps its texts in a table of shared strings, as Excel does. That is the costly layout to read.
func workbook(header string, rows int, value func(int) string) []byte {
	sheet, texts := []byte(`<worksheet><sheetData>`), []byte(`<sst>`)
	for i := range rows + 1 {
		text := header
		if i > 0 {
			text = value(i)
		}
		sheet = fmt.Appendf(sheet, `<row r="%d" spans="1:1"><c r="A%[1]d" t="s"><v>%d</v></c></row>`, i+1, i)
		texts = fmt.Appendf(texts, `<si><t>%s</t></si>`, text)
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string][]byte{
		"xl/workbook.xml": []byte(`<workbook><sheets><sheet name="Codes" id="a"/></sheets></workbook>`),
		"xl/_rels/workbook.xml.rels": []byte(`<Relationships><Relationship Id="a" Type="worksheet" Target="sheet.xml"/>` +
			`<Relationship Id="b" Type="sharedStrings" Target="texts.xml"/></Relationships>`),
		"xl/sheet.xml": append(sheet, `</sheetData></worksheet>`...),
		"xl/texts.xml": append(texts, `</sst>`...),
	} {
		part, _ := archive.Create(name) // Writing to a buffer cannot fail.
		_, _ = part.Write(content)
	}
	_ = archive.Close()
	return file.Bytes()
}

// countRows counts the rows of an export below its header.
func countRows(name string, file []byte) (int, error) {
	if strings.HasSuffix(name, ".csv") {
		return bytes.Count(file, []byte("\n")) - 1, nil
	}
	book, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return 0, err
	}
	sheet, err := book.Open("xl/worksheets/sheet1.xml")
	if err != nil {
		return 0, err
	}
	defer sheet.Close() //nolint:errcheck // It was only read.
	var rows rowCounter
	_, err = io.Copy(&rows, sheet)
	return rows.n - 1, err
}

// rowCounter counts the rows in a worksheet's XML.
type rowCounter struct {
	n int
	// tail is too short to hold a whole tag, and so is never counted twice.
	tail []byte
}

func (c *rowCounter) Write(p []byte) (int, error) {
	const tag = "</row>"
	text := append(c.tail, p...)
	c.n += bytes.Count(text, []byte(tag))
	c.tail = append(text[:0], text[max(0, len(text)-len(tag)+1):]...)
	return len(p), nil
}
