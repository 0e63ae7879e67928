package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

const shownChanges = 15

// Runs writes what each run did.
func Runs(w io.Writer, sh shell.Shell, runs []record.Run) {
	if len(runs) == 0 {
		fmt.Fprintf(w, "No run matches. The plugin records one whenever a card starts: see %s.\n",
			sh.Remit("plugin status"))
	}
	for i, run := range runs {
		if i > 0 {
			fmt.Fprintln(w)
		}
		started := run.StartedAt.Local().Format(time.DateTime)
		fmt.Fprintln(w, bold(fmt.Sprintf("%s  %s  %s", started, shortID(run.CardID), term.Brief(run.Title, 60))))
		verdict := recordVerdict(record.Record{Allow: run.Allow, Mode: run.Mode})
		facts := rows{{"verdict", verdict + " (decision " + term.Clean(run.Decision) + ")"}}
		facts.fact("started by", run.Caller+", for agent "+run.Agent)
		facts.fact("authority", authority(run.Authority))
		facts.fact("folder", run.Workspace)
		if run.EndedAt.IsZero() {
			facts.fact("ended", "not yet")
		} else {
			facts.fact("ended", "after "+run.EndedAt.Sub(run.StartedAt).Round(time.Second).String())
		}
		facts.fact("revoked", run.Revoked)
		facts.fact("calls", callCounts(run.Calls))
		for _, change := range run.Changed[:min(len(run.Changed), shownChanges)] {
			facts.fact(term.Clean(change.Change), change.Path)
		}
		if more := len(run.Changed) - shownChanges; more > 0 {
			facts.fact("", fmt.Sprintf("and %d more; --json has them all", more))
		}
		facts.fact("uncertain", strings.Join(run.Uncertain, "; "))
		facts.write(w, "  ")
		for _, found := range run.Findings {
			if found.Suppressed != "" {
				cleanLine(w, "  suppressed %s: %s in %s (%s)", found.Code, found.What, found.Path, found.Suppressed)
			} else {
				fmt.Fprintf(w, "  %s %s. Read it before you use Git there, then remove it.\n",
					bad("error "+term.Clean(found.Code)+":"), term.Clean(found.What+" in "+found.Path))
			}
		}
	}
}

// Tallies writes the counts of the calls that no card's run made.
func Tallies(w io.Writer, tallies []record.Tally) {
	if len(tallies) == 0 {
		return
	}
	fmt.Fprintln(w)
	fmt.Fprintln(w, bold("Sessions with no card"), "(their calls are counted, and their files are not compared)")
	for _, tally := range tallies {
		var facts rows
		facts.fact("agent", fmt.Sprintf("%s, from %s to %s",
			tally.Agent, tally.First.Local().Format(time.DateTime), tally.Last.Local().Format(time.DateTime)))
		facts.fact("calls", callCounts(tally.Calls))
		facts.write(w, "  ")
	}
}

func callCounts(calls record.Calls) string {
	var tools []string
	for _, tool := range slices.Sorted(maps.Keys(calls.ByTool)) {
		count := calls.ByTool[tool]
		tools = append(tools, fmt.Sprint(tool, " ", count.Allowed))
		if count.Refused > 0 {
			tools[len(tools)-1] += fmt.Sprintf(" and %d refused", count.Refused)
		}
	}
	summary := fmt.Sprintf("%d allowed, %d refused: %s", calls.Allowed, calls.Refused, strings.Join(tools, ", "))
	return strings.TrimSuffix(summary, ": ")
}
