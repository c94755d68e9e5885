package sheets

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// maxTokenBytes bounds one tag or run of text, which the decoder holds whole.
// A cell has at most 32,767 characters.
const maxTokenBytes = 1 << 20

// An xmlStream yields the tokens of a part in bounded memory.
type xmlStream struct {
	in      *bufio.Reader
	decoder *xml.Decoder
	left    int
	depth   int
	text    []byte
}

func newXMLStream(r io.Reader) *xmlStream {
	x := &xmlStream{in: bufio.NewReaderSize(r, 64<<10)}
	x.decoder = xml.NewDecoder(x)
	return x
}

// Read is never used: the decoder prefers ReadByte.
func (x *xmlStream) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

// ReadByte feeds the decoder until the token is too long.
func (x *xmlStream) ReadByte() (byte, error) {
	if x.left--; x.left < 0 {
		return 0, bufio.ErrTooLong
	}
	return x.in.ReadByte()
}

// next returns io.EOF only after a whole document with a good checksum.
func (x *xmlStream) next() (xml.Token, error) {
	x.left = maxTokenBytes
	token, err := x.decoder.RawToken()
	if errors.Is(err, io.EOF) && x.depth == 0 {
		return nil, io.EOF
	}
	if err != nil {
		return nil, damagedWorkbook()
	}
	switch token.(type) {
	case xml.StartElement:
		x.depth++
	case xml.EndElement:
		x.depth--
	}
	return token, nil
}

// content is what a cell or a shared string holds.
type content struct {
	text              string
	formula, hasValue bool
}

// content reads to the end of the element just opened. It joins the runs of
// rich text and leaves out phonetic guides.
func (x *xmlStream) content() (content, error) {
	var c content
	x.text = x.text[:0]
	inText, inGuide := false, false
	for depth := x.depth; x.depth >= depth; {
		token, err := x.next()
		if err != nil {
			return c, damagedWorkbook()
		}
		switch e := token.(type) {
		case xml.StartElement:
			inText = e.Name.Local == "t" || e.Name.Local == "v"
			inGuide = inGuide || e.Name.Local == "rPh"
			c.formula = c.formula || e.Name.Local == "f"
			c.hasValue = c.hasValue || inText
		case xml.EndElement:
			inText, inGuide = false, inGuide && e.Name.Local != "rPh"
		case xml.CharData:
			if inText && !inGuide {
				x.text = append(x.text, e[:min(len(e), maxTokenBytes-len(x.text))]...)
			}
		}
	}
	c.text = tidy(unescapeCell(string(x.text)))
	if len(c.text) > maxCellBytes {
		c.text = strings.ToValidUTF8(strings.Clone(c.text[:maxCellBytes]), "")
	}
	return c, nil
}

// cellEscape is how a workbook spells a character that XML cannot hold.
var cellEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return cellEscape.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // The pattern allows only hex.
		return string(rune(code))
	})
}

func attr(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
