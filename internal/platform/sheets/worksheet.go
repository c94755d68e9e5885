package sheets

import (
	"encoding/xml"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// sheetTable yields the rows of one worksheet.
type sheetTable struct {
	book *workbook
	xml  *xmlStream
	line int
}

func (t *sheetTable) next() (row, error) {
	var cells []cell
	column, rowBytes, hidden := 0, 0, false
	for {
		token, err := t.xml.next()
		if err != nil {
			return row{}, err
		}
		switch e := token.(type) {
		case xml.StartElement:
			switch e.Name.Local {
			case "row":
				t.line++
				if n, err := strconv.ParseInt(attr(e, "r"), 10, 32); err == nil && n > 0 {
					t.line = int(n)
				}
				cells, column, rowBytes = nil, 0, 0
				hidden = attr(e, "hidden") == "1" || attr(e, "hidden") == "true" || attr(e, "ht") == "0"
			case "c":
				if n, ok := columnIndex(strings.TrimRight(attr(e, "r"), "0123456789")); ok {
					column = n
				}
				c, err := t.readCell(e)
				if err != nil {
					return row{}, err
				}
				if column >= maxColumns || column < len(cells) {
					return row{}, damagedWorkbook()
				}
				if rowBytes += len(c.text); rowBytes > maxRowBytes {
					return row{}, NewProblem(t.line, "sheets.rowTooLong", "Max", maxRowBytes>>10)
				}
				if c.filled() {
					cells = append(append(cells, make([]cell, column-len(cells))...), c)
				}
				column++
			}
		case xml.EndElement:
			if e.Name.Local == "row" && len(cells) > 0 {
				return row{t.line, cells, hidden}, nil
			}
		}
	}
}

func (t *sheetTable) readCell(e xml.StartElement) (cell, error) {
	kind := attr(e, "t")
	c, err := t.xml.content(kind == "inlineStr")
	switch {
	case err != nil:
		return cell{}, err
	case c.formula && c.text == "" && (kind != "str" || !c.hasValue):
		return cell{damage: uncalculated}, nil
	case c.text == "":
		return cell{}, nil
	}
	switch kind {
	case "s":
		index, err := strconv.Atoi(c.text)
		if err != nil {
			return cell{}, damagedWorkbook()
		}
		text, err := t.book.strings.get(index)
		return cell{text: text}, err
	case "str", "inlineStr":
		return cell{text: c.text}, nil
	case "e":
		return cell{c.text, formulaError}, nil
	case "b", "d":
		return cell{c.text, converted}, nil
	}
	var format numberFormat
	if style, err := strconv.Atoi(attr(e, "s")); err == nil && style >= 0 && style < len(t.book.formats) {
		format = t.book.formats[style]
	}
	return format.apply(c.text), nil
}

// A numberFormat is what a cell's style means for a whole number in it.
type numberFormat struct {
	// mask is a format such as 00000 or "GC-"0000, which shows digits that are
	// not stored. Each place for a digit is a NUL.
	mask   string
	damage damage
}

func (f numberFormat) apply(stored string) cell {
	n, err := strconv.ParseFloat(stored, 64)
	switch {
	case err == nil && math.Abs(n) >= math.Pow10(exactDigits):
		return cell{stored, inexact}
	case f.damage != intact:
		return cell{stored, f.damage}
	case err != nil, n != math.Trunc(n):
		return cell{stored, converted}
	}
	digits := strconv.FormatFloat(n, 'f', 0, 64)
	if f.mask == "" || n < 0 {
		return cell{text: digits}
	}
	places := strings.Count(f.mask, "\x00")
	digits = strings.Repeat("0", max(0, places-len(digits))) + digits
	var shown strings.Builder
	for _, r := range f.mask {
		if r != 0 {
			shown.WriteRune(r)
			continue
		}
		// The first place takes the digits that the mask has no room for.
		places--
		shown.WriteString(digits[:len(digits)-places])
		digits = digits[len(digits)-places:]
	}
	return cell{text: tidy(shown.String())}
}

func (b *workbook) loadFormats(part string) error {
	// Excel allows 65,490 styles and a few hundred formats.
	const maxStyles = 1 << 16
	custom := map[string]numberFormat{}
	return b.eachElement(part, func(e xml.StartElement, section string) error {
		id := attr(e, "numFmtId")
		switch {
		case section == "numFmts" && e.Name.Local == "numFmt" && len(custom) < maxStyles:
			custom[id] = parseFormat(attr(e, "formatCode"))
		case section == "cellXfs" && e.Name.Local == "xf" && len(b.formats) < maxStyles:
			format, ok := custom[id]
			if !ok {
				format = builtInFormat(id)
			}
			b.formats = append(b.formats, format)
		}
		return nil
	})
}

func builtInFormat(id string) numberFormat {
	switch n, _ := strconv.Atoi(id); { // A missing ID is 0, General.
	case n == 11, n == 48:
		return numberFormat{damage: shortened}
	case n >= 9 && n <= 36, n >= 45 && n <= 47, n >= 50 && n <= 58, n >= 67 && n <= 81:
		// Percentages, fractions, dates and times, the East Asian and Thai ones included (ECMA-376 part 1, 18.8.30).
		return numberFormat{damage: converted}
	}
	return numberFormat{}
}

// formatToken splits a format into literals, directives, padding and symbols.
var formatToken = regexp.MustCompile(`"[^"]*"|\\.|\[[^\]]*\]|[_*].|(?i:general|e[+-]|aaa)|G/通用格式|.`)

// dateToken is a part of a date or time: also an era's or Buddhist year, a weekday, a Thai letter or elapsed time.
var dateToken = regexp.MustCompile(`^(?:[ymdhsebวดปชนท]|aaa|\[(?:h+|m+|s+)\])$`)

func parseFormat(code string) numberFormat {
	var mask strings.Builder
	plain := len(code) > MaxValueBytes
	for _, token := range formatToken.FindAllString(code, MaxValueBytes) {
		if token == ";" {
			break // The other sections are for negative numbers, zero and text.
		}
		switch lower := strings.ToLower(token); {
		case token == "0":
			mask.WriteByte(0)
		case token == "#", lower == "general", token == "G/通用格式":
			mask.WriteByte(1)
		case lower == "e+", lower == "e-":
			return numberFormat{damage: shortened}
		case dateToken.MatchString(lower), token == "%", token == "?":
			return numberFormat{damage: converted}
		case len(token) == 1 && strings.Contains(".,@", token):
			plain = true
		case token[0] == '"', token[0] == '\\':
			mask.WriteString(strings.Trim(token[1:], `"`))
		case token[0] != '[' && token[0] != '_' && token[0] != '*':
			mask.WriteString(token)
		}
	}
	if plain {
		return numberFormat{}
	}
	return numberFormat{mask: settlePlaces(mask.String())}
}

// settlePlaces makes a mask from one that also has optional places, as bytes of 1. It gives "" if there is no place,
// or if text stands between optional places, as in a telephone number.
func settlePlaces(mask string) string {
	const places = "\x00\x01"
	first := strings.IndexAny(mask, places)
	if first < 0 {
		return ""
	}
	// The first place takes any number of digits, so the optional ones before it add nothing.
	rest := strings.TrimLeft(mask[first:], "\x01")
	if !strings.ContainsAny(rest, places) {
		rest = "\x00" + rest
	} else if rest[0] != 0 {
		return ""
	}
	return mask[:first] + strings.ReplaceAll(rest, "\x01", "\x00")
}
