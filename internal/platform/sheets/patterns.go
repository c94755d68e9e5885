package sheets

import (
	"regexp"
	"strings"
)

// minRoundedDigits zeros in a row happen by chance once in a million files.
const minRoundedDigits = 6

// rounding notices a text file in which every long number has only zeros past
// its fifteenth digit. No single value proves that a spreadsheet rounded it.
type rounding struct {
	first   Value
	zeros   int
	refuted bool
}

func (r *rounding) see(line int, text string) {
	if r.refuted || len(text) <= exactDigits || !allDigits(text) {
		return
	}
	digits := strings.TrimLeft(text, "0")
	if len(digits) <= exactDigits {
		return
	}
	if r.zeros == 0 {
		r.first = Value{Line: line, Text: text}
	}
	r.zeros += len(digits) - exactDigits
	r.refuted = len(strings.TrimRight(digits, "0")) > exactDigits
}

func (r *rounding) verdict() error {
	if r.refuted || r.zeros < minRoundedDigits {
		return nil
	}
	return NewProblem(r.first.Line, "sheets.roundedNumbers", "Text", r.first.Text)
}

var (
	// remark matches what people and programs write around a list: (2 rows), # old, 导出时间：今天.
	remark = regexp.MustCompile(`^(?:[(（].*[)）]$|(?:#|//|--) |\pL[\pL ]*(?:: |：))`)
	// sentence matches "Exported by hand", but also "Ana de la Cruz".
	sentence = regexp.MustCompile(`^\pL+ \p{Ll}+ \S`)
)

// remarks notices the few rows of prose in a list of values. Where many read like that, they are the values.
type remarks struct{ seen []Value }

func (r *remarks) see(line int, text string, mayBeName bool) {
	if len(r.seen) <= maxLabelRows && (remark.MatchString(text) || !mayBeName && sentence.MatchString(text)) {
		r.seen = append(r.seen, Value{Line: line, Text: text})
	}
}

func (r *remarks) among(rows int) []Value {
	if len(r.seen) > maxLabelRows || 2*len(r.seen) > rows {
		return nil
	}
	return r.seen
}
