package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
)

func printHeldRecords(w io.Writer, held []migrate.HeldRecord) {
	for i, step := range report.HeldSteps(held) {
		record := held[i]
		fmt.Fprintf(w, "%s\n  %s: %s\n  %s\n", term.Bold(term.Clean(step.Name)), term.Warn(term.Clean(record.Code)), term.Clean(record.Reason),
			term.Dim(term.Count(record.Size, "byte")+" from "+term.Clean(record.File)))
		var rows [][]string
		for _, d := range record.Differences {
			current, legacy := fromFirstDifference(d.Current, d.Legacy)
			rows = append(rows, []string{term.Clean(d.Field), current, legacy})
		}
		if len(rows) > 0 {
			term.Table(w, "    ", []string{"FIELD", "CURRENT", "LEGACY"}, rows)
		}
		if step.Otherwise != "" {
			step.Command += " (" + step.Otherwise + ")"
		}
		fmt.Fprintf(w, "  %s %s\n\n", term.Bold("Next:"), step.Command)
	}
	fmt.Fprintln(w, term.Count(len(held), "record"), "held.")
}

// fromFirstDifference cuts two values to a column's width so that what tells them apart shows.
func fromFirstDifference(current, legacy string) (string, string) {
	const width = 36
	a, b := []rune(current), []rune(legacy)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same > width/2 && max(len(a), len(b)) > width {
		current, legacy = "…"+string(a[same-width/4:]), "…"+string(b[same-width/4:])
	}
	return term.Brief(cmp.Or(current, "-"), width), term.Brief(cmp.Or(legacy, "-"), width)
}
