package sheets

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A layout says where in a table the values are.
type layout struct {
	column int
	// firstRow indexes the head, and is the row after the header.
	firstRow int
	header   string
	// headings is the header's whole row.
	headings row
	// width is the number of cells in the table's first row.
	width int
	// lone is true for a list without a header, where nothing may stand beside a value.
	lone bool
	// others has the column of each of Options.Others, or -1.
	others []int
}

func (l *layout) findOthers(others []Headers) {
	for _, headers := range others {
		want := newWanted(headers, "")
		l.others = append(l.others, slices.IndexFunc(l.headings.cells, func(c cell) bool { return want.isName(c.text) }))
	}
}

func findLayout(head []row, want wanted) (layout, *Problem) {
	if len(head) == 0 {
		return layout{}, noValues()
	}
	at := want.headerRow(head)
	if at < 0 {
		return headerless(head, want)
	}
	header := head[at]
	columns := want.matches(header)
	if len(columns) > 1 {
		return layout{}, NewProblem(header.line, "sheets.ambiguousColumn", "First", excerpt(header.cells[columns[0]].text), "FirstColumn", columnName(columns[0]), "Second", excerpt(header.cells[columns[1]].text), "SecondColumn", columnName(columns[1]))
	}
	l := layout{column: columns[0]}
	// "Voucher codes" above "Code" is a title above the header.
	for l.firstRow = at; l.firstRow < len(head) && slices.Contains(want.matches(head[l.firstRow]), l.column); l.firstRow++ {
		r := head[l.firstRow]
		text := r.at(l.column).text
		if l.firstRow > at && !want.isName(text) {
			return layout{}, NewProblem(r.line, "sheets.secondHeader", "Text", excerpt(text))
		}
		l.header, l.headings, l.width = text, r, len(r.cells)
	}
	if v, found := l.valueAbove(head, at, want); found {
		return layout{}, NewProblem(v.Line, "sheets.valueAboveHeader", "Text", excerpt(v.Text), "Line", header.line, "Header", excerpt(l.header), "UsualHeader", want.usual)
	}
	return l, nil
}

// valueAbove finds a value among the rows above the header, which would be dropped as titles.
func (l layout) valueAbove(head []row, at int, want wanted) (Value, bool) {
	header, below := head[at], head[l.firstRow:]
	// A plain list may have a value such as "member" that is taken for its header.
	doubtful := header.filled() == 1 && (!want.isName(l.header) || at > maxLabelRows)
	// A narrower table may stand above this one, with its values in another column.
	column, width := l.column, header.filled()
	var narrow []Value
	for _, r := range head[:at] {
		text := r.at(column).text
		if resembles(text, below, l.column) || doubtful && isWordAmong(text, below, l.column) {
			if r.filled() >= width {
				return Value{Line: r.line, Text: text}, true
			}
			narrow = append(narrow, Value{Line: r.line, Text: text})
		} else if columns := want.matches(r); len(columns) > 0 && !r.hasData() {
			column, width = columns[0], r.filled()
		}
	}
	if len(narrow) > maxLabelRows {
		return narrow[0], true
	}
	return Value{}, false
}

func headerless(head []row, want wanted) (layout, *Problem) {
	widest := slices.MaxFunc(head, func(a, b row) int { return a.filled() - b.filled() })
	if want.named != "" {
		return layout{}, NewProblem(widest.line, "sheets.unknownColumn", "Name", excerpt(want.named), "Row", widest.summary())
	}
	l := layout{column: want.position, width: len(head[0].cells)}
	if l.column < 0 {
		if first := head[0]; first.filled() > 1 || widest.filled() > 1 && head[len(head)/2].filled() > 1 {
			if whole := widest.at(0).text + "," + widest.at(1).text; scientific.MatchString(whole) {
				return layout{}, shortened.problem(widest.line, whole)
			}
			return layout{}, NewProblem(widest.line, "sheets.noKnownHeader", "Row", widest.summary(), "UsualHeader", want.usual)
		}
		l.column, l.lone = slices.IndexFunc(head[0].cells, cell.filled), true
	}
	if startsWithLabel(head, l.column) {
		return layout{}, NewProblem(head[0].line, "sheets.headerOrValue", "Text", excerpt(head[0].at(l.column).text), "UsualHeader", want.usual)
	}
	return l, nil
}

// repeatsHeader spots the header of a second file pasted below the first.
func (l layout) repeatsHeader(r row) bool {
	return l.header != "" && strings.EqualFold(r.at(l.column).text, l.header)
}

// changesHeader spots a second file's header that has another name for the column, or has it in another place.
func (l layout) changesHeader(r row, want wanted) bool {
	text := r.at(l.column).text
	if l.header == "" || looksLikeValue(text) {
		return false
	}
	return want.isName(text) || !r.hasData() && r.has(l.header) && l.headings.has(text)
}

func (r row) has(text string) bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return strings.EqualFold(c.text, text) })
}

// overflows reports a row whose extra cells put its value in doubt.
func (l layout) overflows(r row, separated bool) bool {
	if l.lone {
		return r.filled() > 1
	}
	// Extra separators further right cannot move the first of several columns.
	if !separated || len(r.cells) <= l.width || l.column == 0 && l.width > 1 {
		return false
	}
	return slices.ContainsFunc(r.cells[l.width:], cell.filled)
}

func (r row) summary() string {
	const maxCells = 8
	var texts []string
	for _, c := range r.cells {
		if c.text != "" && len(texts) < maxCells {
			texts = append(texts, excerpt(c.text))
		}
	}
	return strings.Join(texts, " | ")
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
func hasSpace(text string) bool { return strings.ContainsFunc(text, unicode.IsSpace) }
func hasLower(text string) bool { return strings.ContainsFunc(text, unicode.IsLower) }
func hasAt(text string) bool    { return strings.Contains(text, "@") }
func hasHan(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

func looksLikeValue(text string) bool {
	return (hasDigit(text) || hasAt(text)) && !hasSpace(text) && !hasHan(text)
}

// resembles reports whether text could be one more of the values in rows.
func resembles(text string, rows []row, column int) bool {
	if len(rows) == 0 {
		return looksLikeValue(text)
	}
	return text != "" && !isoDate.MatchString(text) && slices.ContainsFunc(rows, func(r row) bool {
		other := r.at(column).text
		if looksLikeValue(text) && looksLikeValue(other) {
			return hasAt(text) == hasAt(other)
		}
		return len(text) == len(other) && !hasLower(text) && !hasLower(other) && isASCII(text) && hasSpace(text) == hasSpace(other)
	})
}

// isWordAmong is resembles for lists of words and names, where only a title's own traits set it apart.
func isWordAmong(text string, rows []row, column int) bool {
	return text != "" && !isoDate.MatchString(text) && !labelWord.MatchString(text) && slices.ContainsFunc(rows, func(r row) bool {
		other := r.at(column).text
		return hasSpace(text) == hasSpace(other) && hasHan(text) == hasHan(other) && hasAt(text) == hasAt(other) && allDigits(text) == allDigits(other)
	})
}

var (
	isoDate = regexp.MustCompile(`^\d{4}[-/.]\d\d?[-/.]\d\d?`)
	// numberedLabel is what spreadsheets call a column that has no name.
	numberedLabel = regexp.MustCompile(`(?i)^(?:column|col|field|spalte|colonne|columna|code|email|id)[ _]?\d$`)
	labelWord     = regexp.MustCompile(`(?i)(?:^|[^\pL\d])(?:code|voucher|coupon|buyer|user|customer|member|e-?mail|name|list|number|id|export|report|note|remark|comment|description|amount)s?(?:$|[^\pL\d])|gutschein|kunde|nummer|名单|列表|[券换惠]码|用户|邮箱|编号|姓名|备注|说明|名称|金额|序号`)
)

// maxLabelRows is how many rows of titles are suspected above a plain list.
const maxLabelRows = 4

// startsWithLabel reports whether a list opens with rows that have a trait of
// a heading which no later row shares.
func startsWithLabel(head []row, column int) bool {
	texts := make([]string, len(head))
	for i, r := range head {
		texts[i] = r.at(column).text
	}
	first := texts[0]
	if first == "" || head[0].at(column).damage != intact || inspect(first) != intact {
		return false // The row gets a more exact problem of its own.
	}
	isLabel := func(text string) bool {
		return !looksLikeValue(text) && labelWord.MatchString(text) || numberedLabel.MatchString(text)
	}
	if len(texts) == 1 {
		return isLabel(first)
	}
	// One random code in a dozen has no digit, but it is as long as its neighbours.
	blendsIn := slices.ContainsFunc(texts[1:], func(other string) bool {
		return len(other) == len(first) && hasLower(other) == hasLower(first) && !allDigits(other)
	})
	for _, trait := range []func(string) bool{
		isLabel, hasSpace, hasHan, isoDate.MatchString,
		func(text string) bool { return strings.HasSuffix(text, ":") || strings.HasPrefix(text, "#") },
		func(text string) bool { return strings.LastIndex(text, "@") < 1 }, // It is no address.
		func(text string) bool { return !hasAt(text) && !hasDigit(text) && !blendsIn },
		func(text string) bool { return hasLower(text) && !hasDigit(text) && !hasAt(text) && !blendsIn },
	} {
		run := slices.IndexFunc(texts, func(text string) bool { return !trait(text) })
		if run >= 1 && run <= maxLabelRows && run <= len(texts)-run && !slices.ContainsFunc(texts[run:], trait) {
			return true
		}
	}
	if breaksLength(first, texts[1:]) {
		return true
	}
	// A row set off by a blank line, in a list that has no other, is a title.
	setOff := head[1].line > head[0].line+1 && head[len(head)-1].line-head[1].line == len(head)-2
	return setOff && len(head) > 2 && !blendsIn && !hasAt(first) && !allDigits(first)
}

// breaksLength reports a first row whose length differs from the one that all the others have.
func breaksLength(first string, others []string) bool {
	const minEqualRows = 5
	length := len(others[0])
	if len(others) < minEqualRows || slices.ContainsFunc(others, func(text string) bool { return len(text) != length }) {
		return false
	}
	// Addresses vary by nature, and counting up from 9 gains a digit.
	return !hasAt(first) && (len(first) < length-1 || len(first) > length)
}
