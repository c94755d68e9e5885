package faults

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

const problemsShown = 30

// Report is the figures of a run, and what it found wrong.
type Report struct {
	Took time.Duration
	Rows []*Row
	// Outcomes counts every request, retries too, by its answer.
	Outcomes map[string]int
	Requests int64
	// Recovered counts the purchases that got their order after an attempt with an unknown outcome.
	Orders, Recovered, Payments, StripePayments, Cancellations, Entries int
	Events, RepeatedEvents, Draws, Contests                             int
	Problems                                                            []string
}

// Row is one kind of fault, with the worst times measured.
type Row struct {
	Name  string
	Count int
	// Outage is until UNAVAILABLE without PostgreSQL, or until selling without Redis.
	// Resume and Live run from the fault's end, or a freeze's start,
	// until every server sells and until a subscription shows a new order.
	Outage, Resume, Live time.Duration
	resumeLimit          time.Duration
}

func (r *Report) row(f fault) *Row {
	for _, row := range r.Rows {
		if row.Name == f.name {
			return row
		}
	}
	r.Rows = append(r.Rows, &Row{Name: f.name, resumeLimit: f.limit})
	return r.Rows[len(r.Rows)-1]
}

func (r *run) summarise(e evidence) {
	report := &r.report
	report.Took, report.Requests = time.Since(r.began), r.ledger.requests.Load()
	report.Orders, report.Payments, report.Cancellations = len(e.orders), len(e.payments), len(e.cancelled)
	report.Entries, report.Events, report.Draws, report.Contests = len(e.storedEntries), len(e.arrivals), len(e.draws), len(e.contests)
	for _, p := range e.purchases {
		if p.doubtful && p.code == granted {
			report.Recovered++
		}
	}
	r.ledger.write(func() {
		report.Outcomes = maps.Clone(r.ledger.outcomes)
		report.Problems = slices.Concat(r.ledger.problems, report.Problems)
	})
	slices.SortFunc(report.Rows, func(a, b *Row) int { return cmp.Compare(a.Name, b.Name) })
	for _, row := range report.Rows {
		enforce := func(what string, took, limit time.Duration) {
			if r.EnforceTimes && took > limit {
				report.Problems = append(report.Problems, fmt.Sprintf("%s: %s took %s, and the limit is %s", row.Name, what, seconds(took), limit))
			}
		}
		enforce("answering during the outage", row.Outage, unavailableLimit)
		enforce("selling again", row.Resume, row.resumeLimit)
		enforce("resuming live updates", row.Live, resumeLimit)
	}
}

func seconds(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// String gives the report as Markdown.
func (r Report) String() string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("| Fault | Times | Answer during the outage | Selling again | Live updates again |\n|---|--:|--:|--:|--:|")
	faults := 0
	for _, row := range r.Rows {
		faults += row.Count
		line("| %s | %d | %s | %s | %s |", row.Name, row.Count, seconds(row.Outage), seconds(row.Resume), seconds(row.Live))
	}
	var outcomes []string
	for _, code := range slices.SortedFunc(maps.Keys(r.Outcomes), func(a, b string) int { return r.Outcomes[b] - r.Outcomes[a] }) {
		outcomes = append(outcomes, fmt.Sprint(r.Outcomes[code], " ", code))
	}
	line("\n- %d faults and %d requests in %.0f s. Answers: %s.", faults, r.Requests, r.Took.Seconds(), strings.Join(outcomes, ", "))
	line("- %d orders, %d payments, %d cancellations, %d queue entries and %d draws.", r.Orders, r.Payments, r.Cancellations, r.Entries, r.Draws)
	line("- %d payments were checked against the books of the stand-in for Stripe.", r.StripePayments)
	line("- %d purchases got their order on a retry after an unknown outcome.", r.Recovered)
	line("- %d events reached the receiver, with %d repeats.", r.Events, r.RepeatedEvents)
	line("- %d contended sales were checked for linearizability.", r.Contests)
	line("- %d problems.", len(r.Problems))
	for _, problem := range r.Problems[:min(len(r.Problems), problemsShown)] {
		line("  - %s", problem)
	}
	return text.String()
}
