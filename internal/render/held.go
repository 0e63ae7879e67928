package render

import (
	"cmp"
	"fmt"
	"io"

	"github.com/remit/remit/internal/nextstep"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
)

// HeldRecords writes why each record that was listed for a prefix is held, and the next step.
func HeldRecords(w io.Writer, sh shell.Shell, held []migrate.HeldRecord, prefix string) {
	for i, step := range nextstep.ForHeld(sh, held, prefix) {
		record := held[i]
		heading := bold(term.Clean(step.Name))
		if record.Title != "" {
			heading += "  " + term.Clean(record.Title)
		}
		fmt.Fprintf(w, "%s\n  %s: %s\n  %s\n", heading, warn(term.Clean(record.Code)), term.Clean(record.Reason),
			dim(term.Count(record.Size, "byte")+" from "+term.Clean(record.File)))
		var differences rows
		for _, d := range record.Differences {
			current, legacy := fromFirstDifference(d.Current, d.Legacy)
			differences.add(d.Field, current, legacy)
		}
		differences.write(w, "    ", "FIELD", "CURRENT", "LEGACY")
		if step.Otherwise != "" {
			step.Command += " (" + step.Otherwise + ")"
		}
		fmt.Fprintf(w, "  %s %s\n\n", bold("Next:"), step.Command)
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

// Exported says where a held record's original went, and how to bring it back.
func Exported(w io.Writer, sh shell.Shell, name, path string) {
	fmt.Fprintf(w, "Wrote %s, which can hold secrets. Correct it, then:\n  %s\n",
		term.Clean(path), sh.Remit("doctor resolve", name, "--file", path))
}

// Resolution writes how a held record was settled.
func Resolution(w io.Writer, sh shell.Shell, r migrate.Resolution) {
	fmt.Fprintf(w, "%s %s: %s\n", good("Resolved"), term.Clean(r.Source+"/"+r.Key), map[migrate.Choice]string{
		migrate.KeepCurrent: "the record in use stays", migrate.KeepLegacy: "the legacy record is in use now",
		migrate.Retry: "the corrected record is in use now", migrate.SetAside: "set aside",
	}[r.Choice])
	facts := rows{
		backupRow(r.Backup),
		{"Kept", "the held record, and any rows that it replaced, in the table remit_resolved_v1"},
		{"Undo", sh.Remit("doctor restore --yes")},
	}
	if r.Narrowed {
		facts.add(
			"Authority",
			"the card keeps the stored authority that it had, or none if it had none; to change that, "+
				"save its workspace again in OpenClaw",
		)
	}
	facts.write(w, "  ")
}
