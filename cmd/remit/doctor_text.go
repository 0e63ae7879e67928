package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
)

// heldShown is how many held records the text lists. The JSON has them all.
const heldShown = 20

func printDoctor(w io.Writer, report doctor.Report) {
	result := report.Migration
	dir := term.Clean(result.StateDir)
	switch {
	case report.Repair != nil:
		printRepair(w, report.Repair, dir)
	case result.Pending:
		fmt.Fprintln(w, term.Bold("Migration plan"), "for", dir)
	case result.Backup != "":
		fmt.Fprintln(w, term.Good("Migrated"), dir)
	case len(result.Problems) > 0:
		fmt.Fprintln(w, term.Bad("Nothing can be migrated"), "in", dir)
	default:
		fmt.Fprintln(w, term.Good("Nothing to migrate"), "in", dir)
	}
	printTallies(w, result)
	printHeld(w, report.Held)
	printReceipt(w, result)
	for _, finding := range report.Findings {
		style := term.Warn
		if finding.Severity == doctor.Error {
			style = term.Bad
		}
		fmt.Fprintf(w, "\n%s %s\n  %s\n  %s %s\n", style(finding.Severity), term.Dim(finding.Code),
			term.Clean(finding.Message), term.Bold("Next:"), finding.Fix)
	}
}

// printTallies leaves out an outcome that no record has.
func printTallies(w io.Writer, result migrate.Result) {
	if len(result.Sources) == 0 {
		return
	}
	names := []string{"FOUND", "MIGRATED", "ALREADY THERE", "SUPERSEDED", "EXPIRED", "ORPHANED", "HELD"}
	if result.Pending {
		names[1] = "TO MIGRATE"
	}
	counts := func(t migrate.Tally) []int {
		return []int{t.Found, t.Migrated, t.Present, t.Superseded, t.Expired, t.Orphaned, t.Held}
	}
	header, rows := []string{"RECORDS"}, make([][]string, len(result.Sources))
	for i, tally := range result.Sources {
		rows[i] = []string{tally.Source}
	}
	for at, name := range names {
		if !slices.ContainsFunc(result.Sources, func(t migrate.Tally) bool { return counts(t)[at] > 0 }) {
			continue
		}
		header = append(header, name)
		for i, tally := range result.Sources {
			rows[i] = append(rows[i], fmt.Sprintf("%*s", len(name), strconv.Itoa(counts(tally)[at])))
		}
	}
	fmt.Fprintln(w)
	term.Table(w, "  ", header, rows)
	if result.Renamed > 0 {
		fmt.Fprintf(w, "\n  New id for %s (attempts, comments and the like) whose id was already taken.\n", term.Count(result.Renamed, "card part"))
	}
}

func printHeld(w io.Writer, held []migrate.Held) {
	if len(held) == 0 {
		return
	}
	var rows [][]string
	for _, record := range held[:min(len(held), heldShown)] {
		rows = append(rows, []string{term.Clean(record.Source), term.Brief(record.Key, 48), term.Clean(record.Reason)})
	}
	fmt.Fprintf(w, "\n%s\n", term.Bold("Held"))
	term.Table(w, "  ", nil, rows)
	if more := len(held) - heldShown; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", more)
	}
}

func printReceipt(w io.Writer, result migrate.Result) {
	if result.Backup == "" {
		return
	}
	rows := [][]string{
		{"Backup", term.Clean(result.Backup) + " (holds secrets: keep it private)"},
		{"Checked", "every new row was read back before its source was retired"},
	}
	if result.OldestRelease != "" {
		rows = append(rows, []string{"Readable", "by OpenClaw " + result.OldestRelease + " and later"})
	}
	for _, retired := range result.Retired {
		if retired.Archive != "" {
			rows = append(rows, []string{"Archived", retired.File + " as " + retired.Archive})
		} else {
			rows = append(rows, []string{"Cleared", "the Workboard entries in " + retired.File + "; its other data stays"})
		}
	}
	fmt.Fprintln(w)
	term.Table(w, "  ", nil, rows)
}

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
