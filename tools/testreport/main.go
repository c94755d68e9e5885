// Command testreport reads the output of go test -json. It prints a line for each package, the output of what
// failed, the slowest tests and the totals. It exits with 1 if anything failed or was skipped, or nothing ran.
package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

const slowestShown = 10

type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
}

type report struct {
	text strings.Builder // not yet printed
	// output is held by package and test until the outcome shows whether anyone needs it.
	output                  map[string]map[string][]string
	topLevel                []event
	passed, failed, skipped int
	broken                  bool
}

func main() {
	if !summarise(os.Stdin, os.Stdout) {
		os.Exit(1)
	}
}

func summarise(input io.Reader, out io.Writer) bool {
	r := &report{output: map[string]map[string][]string{}}
	lines := bufio.NewReader(input)
	for err := error(nil); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		var e event
		if json.Unmarshal(line, &e) == nil {
			r.add(e)
		} else {
			r.text.Write(line)
		}
		r.flush(out)
	}

	slices.SortFunc(r.topLevel, func(a, b event) int { return cmp.Compare(b.Elapsed, a.Elapsed) })
	r.text.WriteString("\nSlowest:\n")
	for _, e := range r.topLevel[:min(slowestShown, len(r.topLevel))] {
		fmt.Fprintf(&r.text, "%6.1fs %s %s\n", e.Elapsed, e.Package, e.Test)
	}
	fmt.Fprintf(&r.text, "\n%d passed, %d failed, %d skipped\n", r.passed, r.failed, r.skipped)
	r.flush(out)
	return r.passed > 0 && r.failed == 0 && r.skipped == 0 && !r.broken
}

func (r *report) flush(out io.Writer) {
	if r.text.Len() > 0 {
		_, _ = io.WriteString(out, r.text.String())
		r.text.Reset()
	}
}

func (r *report) add(e event) {
	switch e.Action {
	case "build-output":
		r.text.WriteString(e.Output)
	case "output":
		if r.output[e.Package] == nil {
			r.output[e.Package] = map[string][]string{}
		}
		if !strings.HasPrefix(e.Output, "=== ") {
			r.output[e.Package][e.Test] = append(r.output[e.Package][e.Test], e.Output)
		}
	case "pass", "fail", "skip":
		if e.Test == "" {
			r.endPackage(e)
		} else {
			r.endTest(e)
		}
	}
}

func (r *report) endTest(e event) {
	switch e.Action {
	case "pass":
		r.passed++
	case "fail":
		r.failed++
	case "skip":
		r.skipped++
	}
	if e.Action != "pass" {
		r.text.WriteString(strings.Join(r.output[e.Package][e.Test], ""))
	}
	delete(r.output[e.Package], e.Test)
	if !strings.Contains(e.Test, "/") {
		r.topLevel = append(r.topLevel, e)
	}
}

// endPackage ignores "skip", which for a package means that it has no tests.
func (r *report) endPackage(e event) {
	switch e.Action {
	case "pass":
		fmt.Fprintf(&r.text, "ok  \t%s\t%.3fs\n", e.Package, e.Elapsed)
	case "fail":
		r.broken = true
		// A panic, a race or a timeout is in the output of a test that never ended.
		for _, lines := range r.output[e.Package] {
			r.text.WriteString(strings.Join(lines, ""))
		}
	}
	delete(r.output, e.Package)
}
