// Package render writes remit's results as text, JSON, HTML or SARIF.
package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/term"
)

// The styles add nothing until [Colors] turns them on.
var (
	good, bad, warn = style(text.FgGreen), style(text.FgRed), style(text.FgYellow)
	bold, dim       = style(text.Bold), style(text.Faint)
)

var colors bool

// Colors says whether text goes to a terminal. NO_COLOR still turns them off.
func Colors(on bool) { colors = on }

func style(color text.Color) func(string) string {
	return func(s string) string {
		if !colors {
			return s
		}
		return color.Sprint(s)
	}
}

// graded colours a verdict, a status or a severity by what it means.
func graded(word string) string {
	switch word {
	case "allowed", "passed", flows.Succeeded:
		return good(word)
	case "denied", "error", flows.Failed, flows.TimedOut, flows.Lost:
		return bad(word)
	case "warn", "warning", "warned", "skipped", flows.Waiting, flows.Blocked:
		return warn(word)
	}
	return word
}

// rows are the cells of a table. They may be styled, so foreign text goes through [term.Clean] first.
type rows [][]string

// add cleans the cells of a row that has no style.
func (r *rows) add(cells ...string) {
	for i, cell := range cells {
		cells[i] = term.Clean(cell)
	}
	*r = append(*r, cells)
}

// fact adds a name and its value, unless all parts of that are empty.
func (r *rows) fact(name string, parts ...string) {
	if value := phrase(parts...); value != "" {
		r.add(name, value)
	}
}

func rowsOf[T any](items []T, row func(T) []string) rows {
	all := make(rows, len(items))
	for i, item := range items {
		all[i] = row(item)
	}
	return all
}

// write aligns the columns, with no borders. With no rows it leaves out the header too.
func (r rows) write(w io.Writer, indent string, header ...string) {
	if len(r) == 0 {
		return
	}
	table := pretty.NewWriter()
	table.SetStyle(pretty.Style{Box: pretty.BoxStyle{PaddingRight: "  "}})
	if header != nil {
		table.AppendRow(cells(header, dim))
	}
	for _, row := range r {
		table.AppendRow(cells(row, func(cell string) string { return cell }))
	}
	for line := range strings.Lines(table.Render()) {
		fmt.Fprintln(w, indent+strings.TrimRight(line, " \n"))
	}
}

func cells(row []string, style func(string) string) pretty.Row {
	out := make(pretty.Row, len(row))
	for i, cell := range row {
		out[i] = style(cell)
	}
	return out
}

// firstRows writes a table of the first items, and counts the rest.
func firstRows[T any](w io.Writer, items []T, row func(T) []string) {
	const shown = 20
	rowsOf(items[:min(len(items), shown)], row).write(w, "  ")
	if more := len(items) - shown; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", more)
	}
}

// cleanLine writes one line that has no style, and may hold any foreign text.
func cleanLine(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, term.Clean(fmt.Sprintf(format, args...)))
}

// phrase joins the parts that are not empty.
func phrase(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// groupBy keeps the groups, and the items of each, in the order of their first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, ok := index[k]
		if !ok {
			i, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}
