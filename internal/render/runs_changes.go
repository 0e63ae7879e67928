package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

const (
	shownChanges = 15
	shownHistory = 5
)

// mentions has runs by either of their ids.
type mentions map[string]runs.Mention

// named leaves as it is what names no run, such as a session that has no record.
func (m mentions) named(ids []string, word string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		switch other, known := m[id]; {
		case !known:
			names[i] = id
		case other.Agent == "":
			names[i] = "run " + other.ID
		default:
			names[i] = "run " + other.ID + " of " + other.Agent
		}
	}
	return strings.Join(names, " "+word+" ")
}

func (m mentions) also(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	return "; or it was " + m.named(ids, "or")
}

var knownBy = map[string]string{
	checkpoint.ByTool:       "by a file tool",
	checkpoint.ByCommand:    "during a command",
	checkpoint.ByBackground: "while its background process ran",
	checkpoint.ByUndo:       "by the undo",
	record.ByCommit:         "only in a commit",
}

// addChanges shows only those at the path that was asked about, if there is one.
func (r *rows) addChanges(run runs.Listed, others mentions) {
	wanted := run.Changed[:cmp.Or(run.Matched, len(run.Changed))]
	shown := wanted[:min(len(wanted), shownChanges)]
	for _, change := range shown {
		how := cmp.Or(knownBy[change.By], change.By) + others.also(change.Also)
		if change.CannotUndo != "" {
			how += "; cannot be undone: " + change.CannotUndo
		}
		if how != "" {
			how = "(" + strings.TrimPrefix(how, "; ") + ")"
		}
		r.fact(change.Change, fileName(change.Path), how)
	}
	more, elsewhere := len(wanted)-len(shown), len(run.Changed)-len(wanted)+run.Unlisted
	if run.Matched == 0 {
		more, elsewhere = more+elsewhere, 0
	}
	if more > 0 {
		r.fact("", fmt.Sprintf("and %d more%s; --path or --json shows them", more, lostAmong(wanted[len(shown):])))
	}
	if elsewhere > 0 {
		r.fact("", "and "+term.Count(elsewhere, "change")+" elsewhere")
	}
}

func lostAmong(changes []record.Change) string {
	lost := 0
	for _, change := range changes {
		if change.CannotUndo != "" {
			lost++
		}
	}
	if lost == 0 {
		return ""
	}
	return fmt.Sprintf(", of which %d cannot be undone", lost)
}

func (r *rows) addHistory(run record.Run, others mentions) {
	for _, commit := range run.Commits[:min(len(run.Commits), shownHistory)] {
		on := ""
		if commit.Branch != "" {
			on = "on " + commit.Branch
		}
		r.fact("commit", shortCommit(commit.ID), on, inRepository(commit.Repository))
	}
	r.addRest(len(run.Commits))
	for _, branch := range run.Branches[:min(len(run.Branches), shownHistory)] {
		what := phrase(branch.Name, movement(branch), inRepository(branch.Repository))
		r.fact(cmp.Or(branch.Kind, record.KindBranch), what+others.also(branch.Also))
	}
	r.addRest(len(run.Branches))
}

func (r *rows) addRest(all int) {
	if all > shownHistory {
		r.fact("", fmt.Sprintf("and %d more, which --json lists", all-shownHistory))
	}
}

func movement(branch record.Branch) string {
	from, to := cmp.Or(branch.FromBranch, shortCommit(branch.From)), cmp.Or(branch.ToBranch, shortCommit(branch.To))
	switch {
	case from != "" && to != "":
		return "moved from " + from + " to " + to
	case from == "" && to == "":
		return branch.Change
	}
	return branch.Change + " at " + from + to
}

func shortCommit(id string) string { return id[:min(len(id), 10)] }

func inRepository(name string) string {
	if name == "." || name == "" {
		return ""
	}
	return "in " + name
}
