package sheets

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	// text and value are the buffers of content.
	text, value []byte
}

func newXMLStream(r io.Reader) *xmlStream {
	// A part is in UTF-8, or in UTF-16 with a byte order mark.
	x := &xmlStream{in: bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 64<<10)}
	x.decoder = xml.NewDecoder(x)
	x.decoder.CharsetReader = func(declared string, decoded io.Reader) (io.Reader, error) {
		if !strings.HasPrefix(strings.ToLower(declared), "utf-16") {
			return nil, errors.ErrUnsupported
		}
		return decoded, nil
	}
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

// content reads to the end of the element just opened. It joins the runs of rich text, and leaves out phonetic guides
// and extensions. Some programs write a cell both as a value and as text: preferText says which of them counts.
func (x *xmlStream) content(preferText bool) (content, error) {
	var c content
	x.text, x.value = x.text[:0], x.value[:0]
	var into *[]byte
	skipBelow := math.MaxInt
	for depth := x.depth; x.depth >= depth; {
		token, err := x.next()
		if err != nil {
			return c, damagedWorkbook()
		}
		if x.depth >= skipBelow {
			continue
		}
		switch e := token.(type) {
		case xml.StartElement:
			switch e.Name.Local {
			case "t":
				into, c.hasValue = &x.text, true
			case "v":
				into, c.hasValue = &x.value, true
			case "f":
				c.formula = true
			case "rPh", "extLst":
				skipBelow = x.depth
			}
		case xml.EndElement:
			into, skipBelow = nil, math.MaxInt
		case xml.CharData:
			if into != nil {
				*into = append(*into, e[:min(len(e), maxTokenBytes-len(*into))]...)
			}
		}
	}
	written := x.value
	if len(written) == 0 || preferText && len(x.text) > 0 {
		written = x.text
	}
	c.text = tidy(unescapeCell(string(written)))
	if len(c.text) > maxCellBytes {
		c.text = strings.ToValidUTF8(strings.Clone(c.text[:maxCellBytes]), "")
	}
	return c, nil
}

// cellEscapes is how a workbook spells characters that XML cannot hold. Each escape is one unit of UTF-16.
var cellEscapes = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)

func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return cellEscapes.ReplaceAllStringFunc(text, func(escapes string) string {
		var units []uint16
		for ; escapes != ""; escapes = escapes[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(escapes[2:6], 16, 16) // The pattern allows only hex.
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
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
