package sheets

import (
	"errors"
	"io"
)

// A collector walks the rows of a table and gathers values and problems.
type collector struct {
	emit   func(Value) error
	report Report
	// separated is true for text files, where a stray separator shifts cells.
	separated bool
	rounding  rounding
	remarks   remarks
}

// note adds err to the report if it is a *Problem, and returns it otherwise.
func (c *collector) note(err error) error {
	var p *Problem
	if !errors.As(err, &p) {
		return err
	}
	if len(c.report.Problems) < MaxProblems {
		c.report.Problems = append(c.report.Problems, *p)
	}
	return nil
}

func (c *collector) readTable(t table, want wanted) error {
	head, err := readHead(t)
	if err != nil {
		return err
	}
	l, p := findLayout(head, want)
	if p != nil {
		return p
	}
	c.report.Column += l.header
	head = head[l.firstRow:]
	rows := 0
	for len(c.report.Problems) < MaxProblems {
		var r row
		if len(head) > 0 {
			r, head = head[0], head[1:]
		} else if r, err = t.next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if l.repeatsHeader(r) {
			continue
		}
		if rows++; rows > MaxRows {
			return NewProblem(r.line, "sheets.tooManyRows")
		}
		if err := c.note(c.readRow(r, l, want)); err != nil {
			return err
		}
	}
	if rows == 0 {
		return noValues()
	}
	for _, stray := range c.remarks.among(rows) {
		_ = c.note(NewProblem(stray.Line, "sheets.looksLikeNote", "Text", excerpt(stray.Text)))
	}
	return c.rounding.verdict()
}

func (c *collector) readRow(r row, l layout, want wanted) error {
	value := r.at(l.column)
	if l.changesHeader(r, want) {
		return NewProblem(r.line, "sheets.secondTable", "Row", r.summary())
	}
	if l.overflows(r, c.separated) {
		// A decimal comma splits the number in a file of one column.
		if whole := value.text + "," + r.at(l.column+1).text; scientific.MatchString(whole) {
			return shortened.problem(r.line, whole)
		}
		return NewProblem(r.line, "sheets.tooManyCells")
	}
	if !value.filled() {
		return NewProblem(r.line, "sheets.emptyColumn", "Column", columnName(l.column))
	}
	if value.damage == intact {
		value.damage = inspect(value.text)
	}
	if value.damage == intact && c.separated {
		value.damage = inspectSaved(value.text)
	}
	if value.damage != intact {
		return value.damage.problem(r.line, value.text)
	}
	if c.separated {
		c.rounding.see(r.line, value.text)
	}
	if r.filled() == 1 {
		c.remarks.see(r.line, value.text)
	}
	return c.emit(Value{r.line, value.text})
}

func noValues() *Problem {
	return NewProblem(0, "sheets.noValues")
}
