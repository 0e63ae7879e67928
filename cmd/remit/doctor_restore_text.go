package main

import (
	"fmt"
	"io"

	"github.com/docker/go-units"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/term"
)

// workShown is how many newer records the text lists. The JSON has them all.
const workShown = 20

func printBackups(w io.Writer, backups []doctor.Backup) {
	var rows [][]string
	for _, b := range backups {
		var note string
		switch {
		case b.Problem != "":
			note = "unusable: " + b.Problem
		case b.Undone:
			note = "undone"
		case b.Restored != "":
			note = "put back " + b.Restored
		case b.Action == "restore":
			note = "did not finish"
		}
		rows = append(rows, []string{term.Clean(b.ID), term.Clean(b.Action), units.HumanSize(float64(b.Size)), term.Clean(note)})
	}
	if len(rows) > 0 {
		term.Table(w, "", []string{"BACKUP", "TAKEN BEFORE", "SIZE", ""}, rows)
		fmt.Fprintln(w)
	}
}

func printRestoration(w io.Writer, r doctor.Restoration) {
	id, done := term.Clean(r.Backup), r.Kept != ""
	if done {
		fmt.Fprintln(w, term.Good("Restored"), id)
	} else {
		printBackups(w, r.Backups)
		if id == "" {
			fmt.Fprintln(w, "Nothing to undo.")
			return
		}
		fmt.Fprintln(w, term.Bold("Plan"), "for", id+", whose checksums match")
	}
	var rows [][]string
	for _, file := range r.Files {
		what := map[string]string{"rewind": "rewind the tables that remit changed", "bring_back": "bring back", "set_aside": "set aside"}[file.Action]
		if file.Aside != "" {
			what += " as " + file.Aside
		}
		rows = append(rows, []string{file.File, what})
	}
	term.Table(w, "  ", nil, rows)
	printNewerWork(w, r.NewerWork)
	if !done {
		fmt.Fprintf(w, "\nNothing has been changed. %s remit doctor restore %s --yes\n", term.Bold("Next:"), id)
		return
	}
	fmt.Fprintf(w, "\nThe state that this replaced is a backup too, and holds secrets. To return to it:\n  remit doctor restore %s --yes\n", r.Kept)
	for _, b := range r.Backups {
		if b.Action != "restore" && !b.Undone {
			fmt.Fprintf(w, "Another restore --yes goes further back, and undoes the %s %s.\n", term.Clean(b.Action), term.Clean(b.ID))
			return
		}
	}
	fmt.Fprintln(w, "Every run is undone, so another restore --yes changes nothing.")
}

func printNewerWork(w io.Writer, work []doctor.Work) {
	if len(work) == 0 {
		fmt.Fprintln(w, "\nNo newer work was found, going by each record's time of update.")
		return
	}
	var rows [][]string
	for _, record := range work[:min(len(work), workShown)] {
		rows = append(rows, []string{record.Kind, term.Clean(record.ID), record.Change, term.Brief(record.Title, 48)})
	}
	fmt.Fprintf(w, "\n%s that this undoes: %s\n", term.Warn("Newer work"), term.Count(len(work), "record"))
	term.Table(w, "  ", nil, rows)
	if more := len(work) - workShown; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", more)
	}
}
