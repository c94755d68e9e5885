package sheets

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const utf8Mark = "\xef\xbb\xbf"

// guessNames has the encodings that detectEncoding can mistake for others.
var guessNames = map[encoding.Encoding]string{charmap.Windows1252: "Windows-1252", simplifiedchinese.GB18030: "GB18030"}

// detectEncoding picks a text file's encoding. When sure is false, only ASCII
// can be trusted, which is all that most lists hold in the column that counts.
//
// Callers who name no encoding rely on this guess. Do not extend it: Options.Encoding serves every other file.
func detectEncoding(file *io.SectionReader, start []byte) (enc encoding.Encoding, sure bool, err error) {
	switch {
	case bytes.HasPrefix(start, []byte(utf8Mark)):
		return unicode.UTF8BOM, true, nil
	case bytes.HasPrefix(start, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(start, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), true, nil
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), true, nil
	}
	// Without a mark, UTF-16 shows in the zero half of each ASCII character.
	var zeros [2]int
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	for half, order := range []unicode.Endianness{unicode.BigEndian, unicode.LittleEndian} {
		if zeros[half] > len(start)/8 && zeros[half] > 4*zeros[1-half] {
			return unicode.UTF16(order, unicode.IgnoreBOM), true, nil
		}
	}

	// The only accent may be on the last line, so the whole file is weighed.
	var e evidence
	in := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), maxRowBytes)
	for {
		chunk, err := in.Peek(maxRowBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, false, err
		}
		if len(chunk) == 0 {
			enc, sure = e.verdict()
			return enc, sure, nil
		}
		if end := bytes.LastIndexAny(chunk, "\r\n"); err == nil && end >= 0 {
			chunk = chunk[:end+1]
		}
		e.weighUTF8(chunk)
		e.weighGB(chunk)
		e.weighRuns(chunk)
		if _, err := in.Discard(len(chunk)); err != nil {
			return nil, false, err
		}
	}
}

// evidence counts the signs of each encoding that has no mark.
type evidence struct {
	// Characters beyond ASCII, read as UTF-8. Phonetic letters are what the
	// few GBK characters that happen to be valid UTF-8 turn into.
	goodUTF8, badUTF8, phonetic int
	// The same bytes read as GB18030. Common characters are those of GB2312.
	commonGB, rareGB, badGB int
	// Runs of bytes beyond ASCII that read like accents in a word, or do not.
	western, eastern int
}

func (e *evidence) verdict() (encoding.Encoding, bool) {
	switch {
	case e.badUTF8 == 0 && e.phonetic > 0 && e.phonetic == e.goodUTF8 && e.rareGB+e.badGB == 0:
		return simplifiedchinese.GB18030, true
	case e.badUTF8 == 0:
		return unicode.UTF8, true
	case e.badGB == 0 && e.eastern > e.western:
		// Big5 and Shift JIS are valid GB18030 too, but mostly its rare characters.
		return simplifiedchinese.GB18030, e.commonGB >= 3*e.rareGB
	case e.goodUTF8 >= e.badUTF8:
		return unicode.UTF8, true // The stray bytes are reported where they matter.
	case e.eastern > e.western && e.commonGB > 10*e.badGB:
		return simplifiedchinese.GB18030, false
	default:
		return charmap.Windows1252, e.western > 4*e.eastern
	}
}

func (e *evidence) weighUTF8(b []byte) {
	for i := 0; i < len(b); i++ {
		if b[i] < utf8.RuneSelf {
			continue
		}
		r, size := utf8.DecodeRune(b[i:])
		if size == 1 {
			e.badUTF8++
			continue
		}
		e.goodUTF8++
		if r >= 0x220 && r <= 0x24f {
			e.phonetic++
		}
		i += size - 1
	}
}

func (e *evidence) weighGB(b []byte) {
	isLead := func(c byte) bool { return c >= 0x81 && c <= 0xfe }
	isDigit := func(c byte) bool { return c >= '0' && c <= '9' }
	for i := 0; i < len(b); i++ {
		switch rest := b[i:]; {
		case rest[0] <= 0x80: // 0x80 is the euro sign in Windows' GBK.
		case len(rest) < 2 || !isLead(rest[0]):
			e.badGB++
		case len(rest) >= 4 && isDigit(rest[1]) && isLead(rest[2]) && isDigit(rest[3]):
			// No other encoding makes this pattern.
			e.commonGB++
			e.eastern += 3
			i += 3
		case rest[0] >= 0xa1 && rest[0] <= 0xf7 && rest[1] >= 0xa1 && rest[1] <= 0xfe:
			e.commonGB++
			i++
		case rest[1] >= 0x40 && rest[1] != 0x7f && rest[1] != 0xff:
			e.rareGB++
			i++
		default:
			e.badGB++
		}
	}
}

func (e *evidence) weighRuns(b []byte) {
	letterAt := func(i int) bool { return i >= 0 && i < len(b) && b[i]|0x20 >= 'a' && b[i]|0x20 <= 'z' }
	for i := 0; i < len(b); i++ {
		start := i
		for i < len(b) && b[i] >= utf8.RuneSelf {
			i++
		}
		switch run := b[start:i]; {
		case len(run) == 0:
		case len(run) == 1:
			e.western++
		case len(run) > 3:
			e.eastern += len(run) / 2
		case !letterAt(start-1) && !letterAt(i), run[0] < 0xc0, run[1] < 0xc0:
			e.eastern++
		case run[0] >= 0xdf && run[1] >= 0xdf:
			e.western++ // As in Größe and ação. Two capitals could be either.
		}
	}
}
