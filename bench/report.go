package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// results holds each trial's samples, by its name.
type results map[string][]sample

type figure func(sample) float64

func rate(s sample) float64 { return s.rate }
func p50(s sample) float64  { return milliseconds(s.p50) }
func p99(s sample) float64  { return milliseconds(s.p99) }

func extra(name string) figure { return func(s sample) float64 { return s.extra[name] } }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func (r results) sorted(name string, of figure) (values []float64) {
	for _, s := range r[name] {
		values = append(values, of(s))
	}
	slices.Sort(values)
	return values
}

func (r results) median(name string, of figure) float64 {
	values := r.sorted(name, of)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// target is a ratio of two medians from one run.
type target struct {
	title       string
	of, against string
	figure      figure
	// against's figure, if it is another.
	base        figure
	least, most float64
}

var targets = []target{
	{title: "One voucher / textbook", of: "doorbuster", against: "textbook", figure: rate, least: 15},
	{title: "Its p99 / textbook's", of: "doorbuster", against: "textbook", figure: p99, most: 0.2},
	{title: "One voucher / ceiling", of: "doorbuster", against: "ceiling", figure: rate, least: 0.5},
	{title: "One voucher / rival's stored orders", of: "doorbuster", against: "rival", figure: rate, least: 0.8},
	{title: "Sold out / ceiling", of: "sold-out", against: "ceiling", figure: rate, least: 0.7},
	{title: "Lone buyer's p50 / textbook's", of: "lone", against: "lone-textbook", figure: p50, most: 1.2},
	{title: "100 vouchers / one", of: "vouchers", against: "doorbuster", figure: rate, least: 0.7},
	{title: "Two servers / one", of: "servers", against: "doorbuster", figure: rate, least: 0.7},
	{title: "1,000,000 stored / empty", of: "filled", against: "doorbuster", figure: rate, least: 0.8},
	{title: "1,000 watchers / none", of: "watchers", against: "doorbuster", figure: rate, least: 0.8},
	{title: "2 ms away / textbook there", of: "far", against: "far-textbook", figure: rate, least: 30},
	{title: "Embedded / textbook on PostgreSQL", of: "embedded", against: "textbook", figure: rate, least: 6},
	{title: "Bought and paid / textbook", of: "paid", against: "textbook", figure: rate, least: 4},
	{title: "10,000 connections / 256", of: "overload", against: "doorbuster", figure: rate, least: 0.6},
	{title: "Holds expired / sold", of: "expiry", against: "expiry", figure: rate, base: extra("sold/s before"), least: 1},
	{title: "With a receiver / without", of: "webhook", against: "doorbuster", figure: rate},
	{title: "Beside schema readers / alone", of: "readers", against: "doorbuster", figure: rate},
	{title: "Entering a draw / buying", of: "entries", against: "doorbuster", figure: rate},
	{title: "Time for a draw of ten times the entries", of: "big-draw", against: "draw", figure: extra("ms to draw")},
}

var english = message.NewPrinter(language.English)

// print writes Markdown tables.
func (r results) print(w io.Writer) {
	_, _ = fmt.Fprint(w, "| Case | A second | Range | p50 ms | p99 ms | Peak MB | Also |\n|---|--:|--:|--:|--:|--:|---|\n")
	for _, t := range trials {
		if r[t.name] == nil {
			continue
		}
		var also []string
		for _, name := range slices.Sorted(maps.Keys(r[t.name][0].extra)) {
			also = append(also, english.Sprintf("%.0f %s", r.median(t.name, extra(name)), name))
		}
		rates, memory := r.sorted(t.name, rate), r.sorted(t.name, func(s sample) float64 { return float64(s.memory) / 1e6 })
		_, _ = english.Fprintf(w, "| %s | %.0f | %.0f–%.0f | %.1f | %.1f | %.0f | %s |\n", t.title, r.median(t.name, rate), rates[0],
			rates[len(rates)-1], r.median(t.name, p50), r.median(t.name, p99), memory[len(memory)-1], strings.Join(also, "; "))
	}

	_, _ = fmt.Fprint(w, "\n| Ratio | Measured | Target |\n|---|--:|---|\n")
	for _, t := range targets {
		if r[t.of] == nil || r[t.against] == nil {
			continue
		}
		if t.base == nil {
			t.base = t.figure
		}
		ratio, goal := r.median(t.of, t.figure)/r.median(t.against, t.base), "none"
		if t.least > 0 {
			goal = fmt.Sprintf("at least %g: %s", t.least, verdict(ratio >= t.least))
		} else if t.most > 0 {
			goal = fmt.Sprintf("at most %g: %s", t.most, verdict(ratio <= t.most))
		}
		_, _ = fmt.Fprintf(w, "| %s | %.2f | %s |\n", t.title, ratio, goal)
	}
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// chart draws the four designs on one voucher as SVG.
func (r results) chart() []byte {
	const labelWidth, barWidth, rowHeight = 250, 380, 34
	bars := []struct{ name, label, colour string }{
		{"textbook", "Textbook: a transaction each", "#94a3b8"},
		{"doorbuster", "Doorbuster", "#4f46e5"},
		{"rival", "Redis Lua rival (not durable)", "#94a3b8"},
		{"ceiling", "Ceiling: an empty resolver", "#cbd5e1"},
	}
	svg := []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 196" font-family="sans-serif" font-size="14" fill="#0f172a">` + "\n" +
		`<rect width="720" height="196" rx="8" fill="#fff"/>` + "\n" +
		`<text x="16" y="28" font-weight="bold">Orders a second: one voucher, 256 connections</text>` + "\n")
	for i, bar := range bars {
		if r[bar.name] == nil || r["ceiling"] == nil {
			continue
		}
		value, y := r.median(bar.name, rate), 48+i*rowHeight
		width := barWidth * value / r.median("ceiling", rate)
		svg = fmt.Appendf(svg, `<text x="16" y="%d">%s</text><rect x="%d" y="%d" width="%.0f" height="24" fill="%s"/><text x="%.0f" y="%d">%s</text>`+"\n",
			y+17, bar.label, labelWidth, y, width, bar.colour, labelWidth+width+8, y+17, english.Sprintf("%.0f", value))
	}
	return append(svg, "</svg>\n"...)
}
