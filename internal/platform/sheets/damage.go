package sheets

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// exactDigits is how many digits of a number a spreadsheet keeps.
const exactDigits = 15

// damage is a reason why a cell may not hold what its author typed.
type damage uint8

const (
	intact damage = iota
	shortened
	inexact
	converted
	reformatted
	formulaError
	uncalculated
	garbled
	unsureEncoding
	controlCharacter
	tooLong
	totalsRow
	severalValues
)

func (d damage) problem(line int, text string) *Problem {
	text = excerpt(text)
	switch d {
	case shortened:
		return NewProblem(line, "sheets.scientificNotation", "Text", text)
	case inexact:
		return NewProblem(line, "sheets.longNumber", "Text", text)
	case converted:
		return NewProblem(line, "sheets.convertedCell", "Text", text)
	case reformatted:
		return NewProblem(line, "sheets.formattedNumber", "Text", text)
	case formulaError:
		return NewProblem(line, "sheets.errorCell", "Text", text)
	case uncalculated:
		return NewProblem(line, "sheets.formulaWithoutResult")
	case garbled:
		return NewProblem(line, "sheets.damagedCharacters", "Text", text)
	case unsureEncoding:
		return NewProblem(line, "sheets.unclearEncoding", "Text", text)
	case controlCharacter:
		return NewProblem(line, "sheets.controlCharacter", "Text", text)
	case totalsRow:
		return NewProblem(line, "sheets.totalsRow", "Text", text)
	case severalValues:
		return NewProblem(line, "sheets.severalValues", "Text", text)
	default:
		return NewProblem(line, "sheets.valueTooLong", "Text", text, "Max", MaxValueBytes)
	}
}

var (
	// 12E45 and 1E-5 are plausible codes; a point or a plus sign gives the number away.
	scientific = regexp.MustCompile(`^-?\d+(?:[.,]\d+[eE][+-]?|[eE]\+)\d{1,3}$`)
	// Excel saves an error in its own language: #VALUE! is #WERT!, #VALEUR! or #¡VALOR!.
	errorValue = regexp.MustCompile(`^#(?:#{2,}|N/[ABD]|NV|[¡¿]?\p{Lu}[\p{Lu}./]{2,}0?[!?])$|^(?:NaN|NULL|null|N/A|n/a|-+)$`)
	quantity   = regexp.MustCompile(`^(?:\d+[.,]00?|\d{1,3}(?:,\d{3})+(?:\.\d+)?)$`)
	totals     = regexp.MustCompile(`^(?:(?:Grand [Tt]otal|Total(?: général| general)?|Totale(?: complessivo)?|Totaal|Eindtotaal|Subtotal|Summe|Gesamt(?:summe|ergebnis)?|Ergebnis|合计|总计|小计|汇总)(?:\s*[:：].*|\s+\d+)?|共\s*\d+\s*[条个张人行].*)$`)
	// chineseList is typed with Chinese punctuation, which no spreadsheet splits at.
	chineseList = regexp.MustCompile(`\w\s*[，、；]\s*\w`)
	// Excel turns 3-1 and MAR1 into dates, and saves them in these forms.
	savedDate      = regexp.MustCompile(`^(?:\d\d?(?:-|\. )` + month + `(?:-\d\d)?|\d\d?-` + lowerMonth + `\.?(?:-\d\d)?|` + month + `[- ]\d\d|(?:\d{4}年)?\d\d?月(?:\d\d?日)?|\d{4}/\d\d?/\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d)$`)
	savedThousands = regexp.MustCompile(`^[1-9]\d{0,2}(?:[.'’]\d{3}){2,}$`)
)

const (
	month = `(?:Jan|Feb|Mar|Mrz|Mär|Apr|May|Mai|Jun|Jul|Aug|Sep|Oct|Okt|Nov|Dec|Dez)`
	// lowerMonth is French, Spanish, Italian or Dutch. It counts only after a day, since set-01 is a plausible code.
	lowerMonth = `(?:janv?|ene|gen|févr|feb|mars?|mrt|a[bpv]r|ma[giy]|mei|juin|jun|giu|juil|jul|lug|août|ago|aug|sept?|set|o[ckt]t|nov|d[eéi]c)`
)

// inspectSaved finds what a spreadsheet does to a value on its way into a text file. A text cell of a workbook may
// hold the same on purpose.
func inspectSaved(text string) damage {
	switch {
	case savedDate.MatchString(text):
		return converted
	case savedThousands.MatchString(text):
		return reformatted
	}
	return intact
}

// inspect finds the damage that shows in a value's text alone.
func inspect(text string) damage {
	switch {
	case len(text) > MaxValueBytes:
		return tooLong
	case strings.ContainsFunc(text, unicode.IsControl):
		return controlCharacter
	case strings.ContainsRune(text, utf8.RuneError), strings.Contains(text, "??"), doublyEncoded(text):
		return garbled
	case scientific.MatchString(text):
		return shortened
	case quantity.MatchString(text):
		return reformatted
	case errorValue.MatchString(text):
		return formulaError
	case totals.MatchString(text):
		return totalsRow
	case !isASCII(text) && chineseList.MatchString(text):
		return severalValues
	}
	return intact
}

// doublyEncoded reports UTF-8 that was opened as Windows-1252 and saved again.
func doublyEncoded(text string) bool {
	if isASCII(text) {
		return false
	}
	raw, err := charmap.Windows1252.NewEncoder().String(text)
	return err == nil && utf8.ValidString(raw)
}

// tidy drops the padding around a cell, visible or not, and composes accents.
func tidy(text string) string {
	text = strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == 0x1a || r >= 0x200b && unicode.Is(unicode.Cf, r)
	})
	if isASCII(text) {
		return text
	}
	return norm.NFC.String(strings.ToValidUTF8(text, string(utf8.RuneError)))
}

// excerpt shortens a cell for a message.
func excerpt(text string) string {
	const maxRunes = 40
	if runes := []rune(text); len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "…"
	}
	return text
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
