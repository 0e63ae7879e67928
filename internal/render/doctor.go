package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/upgrade"
	"github.com/remit/remit/migrate"
)

// Doctor writes the plan or the receipt, then the held records and the findings.
func Doctor(w io.Writer, sh shell.Shell, report doctor.Report) {
	result := report.Migration
	dir := term.Clean(result.StateDir)
	switch {
	case report.Repair != nil:
		repairReceipt(w, sh, report.Repair, dir)
	case result.Pending:
		fmt.Fprintln(w, bold("Migration plan"), "for", dir)
	case result.Backup != "":
		fmt.Fprintln(w, good("Migrated"), dir)
	case len(result.Problems) > 0:
		fmt.Fprintln(w, bad("Nothing can be migrated"), "in", dir)
	default:
		fmt.Fprintln(w, good("Nothing to migrate"), "in", dir)
	}
	tallies(w, result)
	if len(report.Held) > 0 {
		fmt.Fprintf(w, "\n%s\n", bold("Held"))
		firstRows(w, report.Held, func(h migrate.Held) []string {
			return []string{term.Clean(h.Source), term.Brief(h.Key, 48), term.Clean(h.Reason)}
		})
	}
	migrationReceipt(w, result)
	for _, finding := range report.Findings {
		fmt.Fprintf(w, "\n%s %s\n  %s\n  %s %s\n", graded(string(finding.Severity)), dim(finding.Code),
			term.Clean(finding.Message), bold("Next:"), finding.Fix)
	}
}

// tallies leaves out an outcome that no record has.
func tallies(w io.Writer, result migrate.Result) {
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
	header := []string{"RECORDS"}
	table := rowsOf(result.Sources, func(t migrate.Tally) []string { return []string{t.Source} })
	for at, name := range names {
		if !slices.ContainsFunc(result.Sources, func(t migrate.Tally) bool { return counts(t)[at] > 0 }) {
			continue
		}
		header = append(header, name)
		for i, tally := range result.Sources {
			table[i] = append(table[i], fmt.Sprintf("%*d", len(name), counts(tally)[at]))
		}
	}
	fmt.Fprintln(w)
	table.write(w, "  ", header...)
	if result.MarkedLost > 0 {
		fmt.Fprintf(w, "\n  The status lost for %s with the old status reconciling.\n", term.Count(result.MarkedLost, "task"))
	}
	if result.Renamed > 0 {
		fmt.Fprintf(w, "\n  New id for %s (attempts, comments and the like) whose id was already taken.\n",
			term.Count(result.Renamed, "card part"))
	}
}

func migrationReceipt(w io.Writer, result migrate.Result) {
	if result.Backup == "" {
		return
	}
	facts := rows{backupRow(result.Backup), {"Checked", "every new row was read back before its source was retired"}}
	if result.OldestRelease != "" {
		facts.add("Readable", "by OpenClaw "+result.OldestRelease+" and later")
	}
	for _, retired := range result.Retired {
		if retired.Archive != "" {
			facts.add("Archived", retired.File+" as "+retired.Archive)
		} else {
			facts.add("Cleared", "the Workboard entries in "+retired.File+"; its other data stays")
		}
	}
	fmt.Fprintln(w)
	facts.write(w, "  ")
}

func repairReceipt(w io.Writer, sh shell.Shell, receipt *doctor.RepairReceipt, dir string) {
	if len(receipt.Repaired) == 0 {
		fmt.Fprintln(w, good("Nothing to repair"), "under those codes in", dir)
		return
	}
	fmt.Fprintln(w, good("Repaired"), dir)
	for _, done := range receipt.Repaired {
		fmt.Fprintf(w, "\n  %s, %d in all: %s\n    The repair %s.\n",
			bold(done.Code), done.Count, term.Clean(strings.Join(done.First, "; ")), done.Change)
	}
	if receipt.Backup != "" {
		fmt.Fprintln(w)
		rows{
			backupRow(receipt.Backup),
			{"Kept", "every replaced value and removed row stays in the backup"},
			{"Checked", "the tables were read back before the commit"},
			{"To undo", sh.Remit("doctor restore --yes")},
		}.write(w, "  ")
	}
}

func backupRow(dir string) []string {
	return []string{"Backup", term.Clean(dir) + " (holds secrets: keep it private)"}
}

// DoctorLines are what OpenClaw's doctor prints for remit.
type DoctorLines struct {
	Changes []string `json:"changes"`
	Notices []string `json:"notices"`
}

// ForOpenClaw gives the plan or the receipt, with the findings about stored records.
func ForOpenClaw(sh shell.Shell, report doctor.Report) DoctorLines {
	lines, result := DoctorLines{[]string{}, []string{}}, report.Migration
	change := func(format string, args ...any) {
		lines.Changes = append(lines.Changes, term.Clean("remit "+fmt.Sprintf(format, args...)))
	}
	for _, t := range result.Sources {
		if result.Pending {
			change("will migrate %d of %d %s, and hold %d", t.Migrated, t.Found, t.Source, t.Held)
		} else {
			change("migrated %d of %d %s, and holds %d", t.Migrated, t.Found, t.Source, t.Held)
		}
	}
	if result.MarkedLost > 0 {
		change("gives the status lost to %s with the old status reconciling", term.Count(result.MarkedLost, "task"))
	}
	if result.Backup != "" {
		change("read every new row back. Its backup, which holds secrets, is %s", result.Backup)
	}
	for _, finding := range report.Findings {
		switch area, _, _ := strings.Cut(finding.Code, "."); {
		case finding.Code == "migration.held":
			finding.Fix = sh.Remit("doctor held")
		case area != "database" && !slices.Contains(doctor.RepairCodes(), finding.Code):
			continue
		}
		lines.Notices = append(lines.Notices,
			term.Clean(fmt.Sprintf("remit, %s: %s Next: %s", finding.Code, finding.Message, finding.Fix)))
	}
	return lines
}

// move names a change of release as what it is.
func move(e upgrade.Effect) string {
	from, to := term.Clean(e.From), term.Clean(e.To)
	kind := map[upgrade.Direction]string{upgrade.Upgrade: "An upgrade", upgrade.Downgrade: "A downgrade"}[e.Direction]
	switch {
	case e.Direction == upgrade.Same:
		return bold("Staying") + " on OpenClaw " + to
	case e.FromAssumed:
		return bold(cmp.Or(kind, "A move")) + " to OpenClaw " + to + ", from a release that the state does not name"
	}
	return bold(kind) + " from OpenClaw " + from + " to " + to
}

// Rehearsal writes what a change of release would do.
func Rehearsal(w io.Writer, sh shell.Shell, r upgrade.Rehearsal) {
	fmt.Fprintf(w, "%s. Nothing has been changed.\n", move(r.Upgrade))
	if !r.Upgrade.OpensState {
		fmt.Fprintln(w, bad("OpenClaw "+term.Clean(r.Upgrade.To)+" cannot open this state."))
	}
	fmt.Fprintln(w)
	Doctor(w, sh, r.Report)
	section := func(title string, lines []string) {
		fmt.Fprintf(w, "\n%s: %d\n", bold(title), len(lines))
		firstRows(w, lines, func(line string) []string { return []string{term.Clean(line)} })
	}
	var cards []string
	for _, c := range r.Upgrade.Cards {
		verdict := func(codes []string) string { return cmp.Or(strings.Join(codes, ", "), "allowed") }
		cards = append(cards, fmt.Sprintf("%.8s  %s -> %s  %s",
			c.CardID, verdict(c.Before), verdict(c.After), term.Brief(c.Title, 48)))
	}
	section("Settings that it refuses", r.Upgrade.RefusedConfig)
	section("Settings that it moves or drops by itself", r.Upgrade.RetiredConfig)
	section("Cards whose verdict changes", cards)
	section("Containers that go stale", r.Upgrade.StaleContainers)
	fmt.Fprintf(w, "\n%s: up to %d MiB in the state directory, for copies and journals\n",
		bold("Free space needed"), r.Upgrade.NeededBytes>>20+1)
	for _, gap := range r.Upgrade.NotSeen {
		cleanLine(w, "Not seen: %s", gap)
	}
}
