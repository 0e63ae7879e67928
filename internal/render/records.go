package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

// Records lists recorded verdicts. One that was asked for by its id is shown in full.
func Records(w io.Writer, sh shell.Shell, records []record.Explained, byID bool) {
	if len(records) == 0 {
		fmt.Fprintf(w, "No decision matches. The plugin records one whenever a card starts or a call is refused: see %s.\n",
			sh.Remit("plugin status"))
	}
	if len(records) == 1 && byID {
		wholeRecord(w, records[0])
		return
	}
	all := append(rows{{"TIME", "DECISION", "VERDICT", "CARD", "TITLE", "AGENT", "CALLER", "REASONS"}},
		rowsOf(records, recordCells)...)
	if !slices.ContainsFunc(records, func(r record.Explained) bool { return r.CardID != "" }) {
		card := slices.Index(all[0], "CARD")
		for i := range all {
			all[i] = slices.Delete(all[i], card, card+2) // with its title
		}
	}
	var table strings.Builder
	all[1:].write(&table, "", all[0]...)
	for i, line := range slices.Collect(strings.Lines(table.String())) {
		fmt.Fprint(w, line)
		if i > 0 { // the first has the headings
			refusedCall(w, records[i-1])
		}
	}
}

// refusedCall writes what the row of one has no room for.
func refusedCall(w io.Writer, r record.Explained) {
	if !r.IsRefusedCall() {
		return
	}
	var facts rows
	facts.fact("session", r.SessionKey)
	for _, path := range r.Paths {
		facts.fact("path", term.Visible(path))
	}
	facts.write(w, "  ")
	for _, reason := range r.Reasons {
		if reason.Fix != "" {
			cleanLine(w, "  %s", reason.Fix)
		}
	}
	for _, step := range r.Steps {
		cleanLine(w, "  %s", phrase(step.Text, step.Command))
	}
}

func recordCells(r record.Explained) []string {
	reasons := strings.Join(r.Codes(), ", ")
	if r.Tool != "" {
		reasons += " (a call of " + r.Tool + ")"
	}
	return []string{
		r.Time.Local().Format(time.DateTime), term.Clean(r.ID), recordVerdict(r.Verdict),
		fmt.Sprintf("%.8s", term.Clean(r.CardID)), term.Brief(r.Title, 32), term.Clean(r.Agent), term.Clean(r.Caller),
		term.Clean(reasons),
	}
}

// RecordLine writes one verdict of a stream.
func RecordLine(w io.Writer, r record.Explained, asJSON bool) error {
	if asJSON {
		return encode(w, r, publicJSON)
	}
	_, err := fmt.Fprintln(w, strings.Join(recordCells(r), "  "))
	refusedCall(w, r)
	return err
}

func recordVerdict(verdict string) string {
	switch verdict {
	case record.Allowed:
		return good(verdict)
	case record.WouldDeny:
		return warn(verdict)
	}
	return bad(verdict)
}

func wholeRecord(w io.Writer, r record.Explained) {
	facts := rows{{"verdict", recordVerdict(r.Verdict)}}
	facts.fact("decision", r.ID)
	facts.fact("time", r.Time.Local().Format(time.RFC3339))
	facts.fact("mode", r.Mode)
	facts.fact("card", r.CardID)
	facts.fact("title", r.Title)
	blocked := "no"
	if r.Blocked {
		blocked = "yes"
	}
	if r.CardID != "" {
		facts.fact("card blocked", blocked)
	}
	facts.fact("agent", r.Agent)
	facts.fact("caller", r.Caller)
	if r.CardID != "" {
		facts.fact("authority", authority(r.Authority))
	}
	facts.fact("session", r.SessionKey)
	facts.fact("run", r.RunID)
	facts.fact("source", r.Source)
	facts.fact("tool", r.Tool)
	for _, path := range r.Paths {
		facts.fact("path", term.Visible(path))
	}
	facts.fact("policy", r.PolicyDigest)
	facts.fact("warnings", strings.Join(r.Warnings, ", "))
	facts.write(w, "")
	for _, reason := range r.Reasons {
		fmt.Fprintf(w, "\n%s\n  %s\n", bad(term.Clean(reason.Code)), term.Clean(reason.Message))
		if reason.Fix != "" {
			fmt.Fprintf(w, "  fix: %s\n", term.Clean(reason.Fix))
		}
	}
	for _, step := range r.Steps {
		fmt.Fprintf(w, "\n%s\n", term.Clean(phrase(step.Text, step.Command)))
	}
}

// RefusalGroups writes the refused calls of each agent, by folder.
func RefusalGroups(w io.Writer, groups []record.Group) {
	for i, group := range groups {
		if i == 0 || groups[i-1].Agent != group.Agent {
			fmt.Fprintf(w, "\nRefused calls of agent %s\n", term.Clean(group.Agent))
		}
		what := strings.Join(group.Codes, ", ")
		if group.Folder != "" {
			what = group.Folder
		}
		tools := strings.Join(group.Tools, ", ")
		fmt.Fprintf(w, "  %s: %s of %s\n", term.Clean(what), term.Count(len(group.Decisions), "refusal"), term.Clean(tools))
		if group.Line != "" {
			fmt.Fprintf(w, "    %s\n", term.Clean(group.Line))
		} else if group.Folder != "" {
			fmt.Fprintln(w, "    No grant line would allow that.")
		}
	}
	if slices.ContainsFunc(groups, func(group record.Group) bool { return group.Line != "" }) {
		fmt.Fprintln(w, "\nLeave out --for to make a grant last.")
	}
}
