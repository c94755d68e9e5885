package sheets

import (
	"cmp"
	"fmt"
	"slices"

	"doorbuster/internal/domain/messages"
)

// A Report says how a file was read and what is wrong with it.
type Report struct {
	// Column is the header of the column that was read, after "Sheet!" in a
	// workbook of several sheets. It is empty for a plain list.
	Column string
	// Problems are reasons to refuse the file.
	Problems Problems
	// Warnings name what was left out, and what was taken in although it may not be meant.
	Warnings Problems
}

// A Problem is something wrong or doubtful in a file. Line counts from 1; a
// problem with the file as a whole has line 0.
type Problem struct {
	Line    int
	Message messages.Text
}

// Error gives the problem in English.
func (p *Problem) Error() string { return fmt.Sprintf("line %d: %s", p.Line, p.Message) }

// NewProblem makes a Problem from a message of the catalogues.
func NewProblem(line int, messageID string, namesAndValues ...any) *Problem {
	return &Problem{line, messages.New(messageID, namesAndValues...)}
}

// Problems holds the first MaxProblems by line, in whatever order they are found.
type Problems []Problem

// Add keeps p if it is among the first.
func (list *Problems) Add(p *Problem) {
	at, _ := slices.BinarySearchFunc(*list, p.Line+1, func(q Problem, line int) int { return cmp.Compare(q.Line, line) })
	if at < MaxProblems {
		*list = slices.Insert(*list, at, *p)[:min(len(*list)+1, MaxProblems)]
	}
}

// Full reports whether there is no room for a problem on a later line.
func (list *Problems) Full() bool { return len(*list) == MaxProblems }
