package render

import (
	"fmt"
	"io"

	"github.com/docker/go-units"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
)

// Backups writes a row for each backup, and then an empty line.
func Backups(w io.Writer, backups []doctor.Backup) {
	var table rows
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
		table.add(b.ID, b.Action, units.HumanSize(float64(b.Size)), note)
	}
	if len(table) > 0 {
		table.write(w, "", "BACKUP", "TAKEN BEFORE", "SIZE", "")
		fmt.Fprintln(w)
	}
}

// Restoration writes what putting a backup back would do, or did.
func Restoration(w io.Writer, sh shell.Shell, r doctor.Restoration) {
	id, done := term.Clean(r.Backup), r.Kept != ""
	if done {
		fmt.Fprintln(w, good("Restored"), id)
	} else {
		Backups(w, r.Backups)
		if id == "" {
			fmt.Fprintln(w, "Nothing to undo.")
			return
		}
		fmt.Fprintln(w, bold("Plan"), "for", id+", whose checksums match")
	}
	var files rows
	for _, file := range r.Files {
		what := map[string]string{
			"rewind": "rewind the tables that remit changed", "bring_back": "bring back", "set_aside": "set aside",
		}[file.Action]
		if file.Aside != "" {
			what += " as " + file.Aside
		}
		files.add(file.File, what)
	}
	files.write(w, "  ")
	newerWork(w, r.NewerWork)
	if !done {
		fmt.Fprintf(w, "\nNothing has been changed. %s %s\n", bold("Next:"), sh.Remit("doctor restore", r.Backup, "--yes"))
		return
	}
	fmt.Fprintf(w, "\nThe state that this replaced is a backup too, and holds secrets. To return to it:\n  %s\n",
		sh.Remit("doctor restore", r.Kept, "--yes"))
	for _, b := range r.Backups {
		if b.Action != "restore" && !b.Undone {
			fmt.Fprintf(w, "Another restore --yes goes further back, and undoes the %s %s.\n",
				term.Clean(b.Action), term.Clean(b.ID))
			return
		}
	}
	fmt.Fprintln(w, "Every run is undone, so another restore --yes changes nothing.")
}

func newerWork(w io.Writer, work []doctor.Work) {
	if len(work) == 0 {
		fmt.Fprintln(w, "\nNo newer work was found, going by each record's time of update.")
		return
	}
	fmt.Fprintf(w, "\n%s that this undoes: %s\n", warn("Newer work"), term.Count(len(work), "record"))
	firstRows(w, work, func(r doctor.Work) []string {
		return []string{r.Kind, term.Clean(r.ID), r.Change, term.Brief(r.Title, 48)}
	})
}

// Pruned writes the backups that were deleted, or would be.
func Pruned(w io.Writer, backups []doctor.Backup, deleted bool) {
	Backups(w, backups)
	verb := "With --yes, this deletes"
	if deleted {
		verb = "Deleted"
	}
	fmt.Fprintf(w, "%s %s.\n", verb, term.Count(len(backups), "backup"))
}
