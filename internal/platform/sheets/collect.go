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
			return Problemf(r.line, "The file has more than the limit of 1,000,000 rows. Split it into several files.",
				"文件超过 1,000,000 行的上限，请拆分成多个文件。")
		}
		if err := c.note(c.readRow(r, l, want)); err != nil {
			return err
		}
	}
	if rows == 0 {
		return noValues()
	}
	for _, stray := range c.remarks.among(rows) {
		_ = c.note(Problemf(stray.Line, // A problem is always taken.
			"%q reads like a note, unlike the other rows. Delete it; if it is a value, import it in a file of its own.",
			"%q 与其他行不同，像是备注。请删除此行；若确是数据，请单独导入。", excerpt(stray.Text)))
	}
	return c.rounding.verdict()
}

func (c *collector) readRow(r row, l layout, want wanted) error {
	value := r.at(l.column)
	if l.changesHeader(r, want) {
		return Problemf(r.line, "This row (%s) looks like the header of a second table. Import each table as a file of its own; if it is a value, name the column to import.",
			"此行（%s）像是另一张表的表头。请将每张表分别导入；若确是数据，请指定要导入的列。", r.summary())
	}
	if l.overflows(r, c.separated) {
		// A decimal comma splits the number in a file of one column.
		if whole := value.text + "," + r.at(l.column+1).text; scientific.MatchString(whole) {
			return shortened.problem(r.line, whole)
		}
		return Problemf(r.line, "This row has more cells than the first row of the table. Put a value that contains a comma or semicolon in quotes, or give each column a header.",
			"此行的单元格比表格首行多。含逗号或分号的值请加引号，或为每一列加上表头。")
	}
	if !value.filled() {
		return Problemf(r.line, "Column %s is empty, but the row is not. Fill it in or delete the row.",
			"%s 列为空，但此行还有其他内容。请补全或删除此行。", columnName(l.column))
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
	return Problemf(0, "The file has no values.", "文件中没有数据。")
}
