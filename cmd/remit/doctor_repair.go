package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/term"
)

func printRepair(w io.Writer, receipt *doctor.RepairReceipt, dir string) {
	if len(receipt.Repaired) == 0 {
		fmt.Fprintln(w, term.Good("Nothing to repair"), "under those codes in", dir)
		return
	}
	fmt.Fprintln(w, term.Good("Repaired"), dir)
	for _, done := range receipt.Repaired {
		fmt.Fprintf(w, "\n  %s, %d in all: %s\n    The repair %s.\n", term.Bold(done.Code), done.Count, term.Clean(strings.Join(done.First, "; ")), done.Change)
	}
	if receipt.Backup != "" {
		fmt.Fprintln(w)
		term.Table(w, "  ", nil, [][]string{
			{"Backup", term.Clean(receipt.Backup) + " (holds secrets: keep it private)"},
			{"Kept", "every replaced value and removed row stays in the backup"},
			{"Checked", "the tables were read back before the commit"},
			{"To undo", "remit doctor restore --yes"},
		})
	}
}
