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
	const (
		asTextEN = " Format the column as Text and paste the original values again, or import the original file."
		asTextZH = "请将该列设为“文本”格式后重新粘贴原始值，或直接导入原始文件。"
	)
	text = excerpt(text)
	switch d {
	case shortened:
		return Problemf(line, "%q is in scientific notation: a spreadsheet has shortened the value and its digits are lost."+asTextEN,
			"%q 是科学记数法：电子表格缩写了该值，数字已丢失。"+asTextZH, text)
	case inexact:
		return Problemf(line, "%q is a number cell of more than 15 digits, which a spreadsheet cannot keep exactly."+asTextEN,
			"%q 是超过 15 位的数字单元格，电子表格无法精确保存。"+asTextZH, text)
	case converted:
		return Problemf(line, "The spreadsheet has turned this cell into a date, a decimal or a truth value (stored as %q)."+asTextEN,
			"电子表格已将此单元格转换为日期、小数或逻辑值（存储为 %q）。"+asTextZH, text)
	case reformatted:
		return Problemf(line, "%q has been formatted as a number, with a decimal point or thousands separators."+asTextEN,
			"%q 已被格式化为带小数点或千位分隔符的数字。"+asTextZH, text)
	case formulaError:
		return Problemf(line, "%q is a spreadsheet error or a placeholder, not a value. Correct the cell.", "%q 是电子表格的错误提示或占位符，不是有效值。请更正该单元格。", text)
	case uncalculated:
		return Problemf(line, "This cell has a formula without a result. Open the workbook in a spreadsheet and save it again.",
			"此单元格的公式没有计算结果。请用电子表格打开并重新保存。")
	case garbled:
		return Problemf(line, "%q has characters that were damaged by a wrong encoding. Save the original as .xlsx or CSV UTF-8.",
			"%q 含有因编码错误而损坏的字符。请将原始文件另存为 .xlsx 或 CSV UTF-8。", text)
	case unsureEncoding:
		return Problemf(line, "The file's encoding is unclear, so %q may be misread. Save the file as .xlsx or CSV UTF-8.",
			"无法确定文件编码，%q 可能被误读。请另存为 .xlsx 或 CSV UTF-8。", text)
	case controlCharacter:
		return Problemf(line, "%q contains a line break, a tab or another control character. Put one value in each row.",
			"%q 含有换行符、制表符或其他控制字符。每行请只填一个值。", text)
	case totalsRow:
		return Problemf(line, "%q looks like a row of totals, not a value. Delete the row.", "%q 像是合计行，不是有效值。请删除此行。", text)
	case severalValues:
		return Problemf(line, "%q looks like several values. Put one value in each row.", "%q 像是多个值。每行请只填一个值。", text)
	default:
		return Problemf(line, "%q is longer than the limit of %d bytes.", "%q 超过 %d 字节的上限。", text, MaxValueBytes)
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
