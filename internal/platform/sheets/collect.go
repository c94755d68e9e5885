package sheets

import (
	"errors"
	"io"
	"regexp"
	"strings"
)

// A collector walks the rows of a table and gathers values, problems and warnings.
type collector struct {
	opts   Options
	emit   func(Value) error
	report Report
	// separated is true for text files, where a stray separator shifts cells.
	separated bool
	// guessedEncoding names an encoding that nothing in the file confirms, until that has been warned of.
	guessedEncoding string

	rounding rounding
	remarks  remarks
	outliers outliers
	// hiddenRows counts the values in hidden rows, of which firstHidden is the first.
	hiddenRows  int
	firstHidden Value
}

// addProblem adds err to the report if it is a *Problem, and returns it otherwise.
func (c *collector) addProblem(err error) error {
	p, isProblem := errors.AsType[*Problem](err)
	if !isProblem {
		return err
	}
	c.report.Problems.Add(p)
	return nil
}

func (c *collector) warn(line int, messageID string, namesAndValues ...any) {
	c.report.Warnings.Add(NewProblem(line, messageID, namesAndValues...))
}

func (c *collector) readTable(t table, asked wanted) error {
	// The rows before a problem that ends the reading are checked all the same.
	head, end := readHead(t)
	if err := c.addProblem(end); err != nil {
		return err
	}
	if len(head) == 0 && len(c.report.Problems) > 0 {
		return nil
	}
	want := asked.preferHeader(head)
	l, p := findLayout(head, want)
	if p != nil {
		return p
	}
	l.findOthers(c.opts.Others)
	c.describeLayout(head, l, asked)

	head = head[l.firstRow:]
	rows := 0
	for len(head) > 0 || end == nil && !c.report.Problems.Full() {
		var r row
		if len(head) > 0 {
			r, head = head[0], head[1:]
		} else if r, end = t.next(); errors.Is(end, io.EOF) {
			break
		} else if end != nil {
			if err := c.addProblem(end); err != nil {
				return err
			}
			break
		}
		if l.repeatsHeader(r) {
			c.warn(r.line, "sheets.repeatedHeader", "Text", excerpt(r.at(l.column).text))
			continue
		}
		if rows++; rows > MaxRows {
			return NewProblem(r.line, "sheets.tooManyRows")
		}
		if err := c.addProblem(c.readRow(r, l, want)); err != nil {
			return err
		}
	}
	return c.judgeWhole(rows)
}

// describeLayout reports the column that is read, and the rows above its header.
func (c *collector) describeLayout(head []row, l layout, asked wanted) {
	c.report.Column += l.header
	for _, title := range head[:max(0, l.firstRow-1)] {
		c.warn(title.line, "sheets.titleSkipped", "Row", title.summary())
	}
	if asked.position >= 0 && asked.position != l.column && asked.position < l.width {
		c.warn(l.headings.line, "sheets.headerOverLetter",
			"Header", l.header, "Column", columnName(l.column), "Number", asked.position+1)
	}
}

func (c *collector) readRow(r row, l layout, want wanted) error {
	own := c.cellOf(r, l.column)
	if l.changesHeader(r, want) {
		return NewProblem(r.line, "sheets.secondTable", "Row", r.summary())
	}
	if l.overflows(r, c.separated) {
		// A decimal comma splits the number in a file of one column.
		if whole := own.text + "," + r.at(l.column+1).text; scientific.MatchString(whole) {
			return shortened.problem(r.line, whole)
		}
		return NewProblem(r.line, "sheets.tooManyCells")
	}
	if !own.filled() {
		return NewProblem(r.line, "sheets.emptyColumn", "Column", columnName(l.column))
	}
	if err := c.checkCell(r.line, own); err != nil {
		return err
	}
	value := Value{Line: r.line, Text: own.text}
	for _, column := range l.others {
		other := c.cellOf(r, column)
		if c.opts.Prose && placeholder.MatchString(other.text) {
			other = cell{}
		}
		if err := c.checkCell(r.line, other); err != nil {
			return err
		}
		value.Others = append(value.Others, other.text)
	}
	if err := c.emit(value); err != nil {
		return err
	}
	c.remember(r, value)
	return nil
}

// placeholder is what people type for "none".
var placeholder = regexp.MustCompile(`^(?i:n/a|null|[-–—/]+|无)$`)

// cellOf puts prose on one line.
func (c *collector) cellOf(r row, column int) cell {
	found := r.at(column)
	if c.opts.Prose {
		found.text = strings.Join(strings.Fields(found.text), " ")
	}
	return found
}

// checkCell gives a *Problem for a cell that may not hold what its author typed.
func (c *collector) checkCell(line int, found cell) error {
	if found.damage == intact {
		found.damage = inspect(found.text)
	}
	if found.damage == intact && c.separated {
		found.damage = inspectSaved(found.text)
	}
	if found.damage != intact && (found.damage != severalValues || !c.opts.Prose) {
		return found.damage.problem(line, found.text)
	}
	if c.guessedEncoding != "" && !isASCII(found.text) {
		c.warn(line, "sheets.guessedEncoding", "Text", excerpt(found.text), "Encoding", c.guessedEncoding)
		c.guessedEncoding = ""
	}
	return nil
}

// remember keeps what judgeWhole needs to know of a value.
func (c *collector) remember(r row, v Value) {
	if c.separated {
		c.rounding.see(v.Line, v.Text)
	}
	if r.filled() == 1 {
		c.remarks.see(v.Line, v.Text, c.opts.Headers.AboveNames)
	}
	if !c.opts.Prose {
		c.outliers.see(v)
	}
	if r.hidden {
		if c.hiddenRows++; c.hiddenRows == 1 {
			c.firstHidden = v
		}
	}
}

// judgeWhole reports what shows only once all the rows have been seen.
func (c *collector) judgeWhole(rows int) error {
	if rows == 0 && len(c.report.Problems) == 0 {
		return noValues()
	}
	for _, stray := range c.remarks.among(rows) {
		c.report.Problems.Add(NewProblem(stray.Line, "sheets.looksLikeNote", "Text", excerpt(stray.Text)))
	}
	if c.hiddenRows > 0 {
		c.warn(c.firstHidden.Line, "sheets.hiddenRows", "Text", excerpt(c.firstHidden.Text), "Rows", c.hiddenRows)
	}
	c.outliers.warn(&c.report.Warnings)
	return c.rounding.verdict()
}

func noValues() *Problem {
	return NewProblem(0, "sheets.noValues")
}
