package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

const shownUnwatched = 5

// Runs writes what each run did.
func Runs(w io.Writer, sh shell.Shell, listing runs.Listing) {
	switch {
	case len(listing.Runs) > 0:
	case listing.Path != "":
		cleanLine(w, "No run that matches has a change recorded at %s.", listing.Path)
	default:
		fmt.Fprintf(w, "No run matches. The plugin records one whenever a card starts, or a bound agent changes a file: "+
			"see %s.\n", sh.Remit("plugin status"))
	}
	others := mentions{}
	for _, other := range listing.Others {
		others[other.ID], others[other.RunID] = other, other
	}
	for i, run := range listing.Runs {
		if i > 0 {
			fmt.Fprintln(w)
		}
		oneRun(w, sh, run, others)
	}
	unwatched(w, listing)
	if listing.Path != "" && len(listing.Runs) == 0 {
		fmt.Fprintf(w, "People, other programs and agents that are not bound leave no record; %s shows who is bound.\n",
			sh.Remit("grants"))
	}
	callsWithoutCard(w, listing.WithoutCard)
}

func oneRun(w io.Writer, sh shell.Shell, run runs.Listed, others mentions) {
	fmt.Fprintln(w, bold(term.Clean(localTime(run.StartedAt)+"  run "+run.ID+"  "+runTitle(run.Run))))
	var facts rows
	facts.fact("agent", run.Agent)
	facts.fact("session", run.SessionKey)
	if run.RunID != run.ID {
		facts.fact("runId", run.RunID)
	}
	facts.fact("started by", starter(run.Run, others))
	if run.CardID != "" {
		verdict := recordVerdict(record.Verdict(run.Allow, run.Mode))
		facts = append(facts, []string{"verdict", verdict + " (decision " + term.Clean(run.Decision) + ")"})
		facts.fact("authority", authority(run.Authority))
	}
	facts.addBounds(run.Run)
	facts.fact("folder", run.Workspace)
	facts.fact("ended", ending(run))
	facts.fact("revoked", run.Revoked)
	if run.Trigger != record.TriggerUndo {
		facts.fact("calls", run.Calls.Summary(run.Mode))
	}
	if run.Calls.Refused > 0 {
		facts.fact("refusals", refusalsCommand(sh, run))
	}
	facts.addChanges(run, others)
	facts.addHistory(run.Run, others)
	for _, why := range run.Uncertain {
		facts.fact("uncertain", why)
	}
	switch undos := others.named(run.UndoneBy, "and"); {
	case run.UndonePartly:
		facts.fact("undone", "partly, by "+undos+"; "+sh.Remit("runs undo", run.ID)+" lists the rest")
	case len(run.UndoneBy) > 0:
		facts.fact("undone", "by "+undos+", which lists what it put back")
	}
	if run.HasCheckpoint && len(run.Changed) > 0 {
		facts.fact("diff", diffCommand(sh, run))
	}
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

func localTime(at time.Time) string { return at.Local().Format(time.DateTime) }

func runTitle(run record.Run) string {
	switch {
	case run.CardID != "":
		return "card " + shortID(run.CardID) + "  " + term.Brief(run.Title, 60)
	case run.Trigger == record.TriggerUndo:
		return "an undo"
	}
	return "a turn of " + run.Agent
}

var starters = map[string]string{
	record.TriggerSession: "another session",
	record.TriggerInvoke:  "a call outside any turn",
	"user":                "a user's message",
	"cron":                "a scheduled job",
	"heartbeat":           "a heartbeat",
}

func starter(run record.Run, others mentions) string {
	switch {
	case run.Undoes != "":
		return phrase(run.Caller, "to undo", others.named([]string{run.Undoes}, ""))
	case run.CardID != "":
		return run.Caller
	}
	what := cmp.Or(starters[run.Trigger], run.Trigger)
	if source := phrase(run.Job, run.SentBy); source != "" {
		return phrase(what, "("+source+")")
	}
	return what
}

func (r *rows) addBounds(run record.Run) {
	if run.Trigger == record.TriggerUndo {
		return
	}
	r.fact("held by", run.Bounds.Holder())
	switch {
	case slices.Contains(run.Bounds.Write, "/"):
		r.fact("could write", "anywhere on the host")
	case len(run.Bounds.Write) > 0:
		r.fact("could write", strings.Join(run.Bounds.Write, ", "))
	case run.Bounds.By != "":
		r.fact("could write", "nothing")
	}
	r.fact("could read", strings.Join(run.Bounds.Read, ", "))
}

func ending(run runs.Listed) string {
	if run.EndedAt.IsZero() {
		return "not yet"
	}
	after := "after " + run.EndedAt.Sub(run.StartedAt).Round(time.Second).String()
	if run.Background {
		return after + ", but a process that it left is still running"
	}
	return after
}

func refusalsCommand(sh shell.Shell, run runs.Listed) string {
	if run.RunID == run.ID { // OpenClaw gave it no id
		return sh.Remit("decisions --denied --session", run.SessionKey)
	}
	return sh.Remit("decisions --denied --run", run.RunID)
}

func diffCommand(sh shell.Shell, run runs.Listed) string {
	path := run.Whole(run.Changed[0].Path)
	if run.Matched == 1 && len(run.Changed) > 1 && term.Clean(path) == path {
		return sh.Remit("runs diff", run.ID, path)
	}
	return sh.Remit("runs diff", run.ID)
}

func unwatched(w io.Writer, listing runs.Listing) {
	all := listing.Unwatched
	if len(all) == 0 {
		return
	}
	if len(listing.Runs) > 0 {
		fmt.Fprintln(w)
	}
	count := len(all) + listing.MoreUnwatched
	fmt.Fprintln(w, bold(term.Count(count, "run")+" could have written there with no record of it:"))
	var table rows
	for _, run := range all[:min(len(all), shownUnwatched)] {
		table.add(localTime(run.StartedAt), "run "+run.ID, run.SessionKey, run.Why)
	}
	table.write(w, "  ")
	if count > len(table) {
		fmt.Fprintf(w, "  and %d older, which --json --limit 0 lists\n", count-len(table))
	}
}

// callsWithoutCard writes the counts of the calls of the sessions that have no card.
func callsWithoutCard(w io.Writer, all []record.Tally) {
	if len(all) == 0 {
		return
	}
	fmt.Fprintln(w)
	fmt.Fprintln(w, bold("Sessions with no card"), "(all their calls, also of turns that changed nothing)")
	for _, tally := range all {
		var facts rows
		facts.fact("agent", fmt.Sprintf("%s, from %s to %s",
			tally.Agent, tally.First.Local().Format(time.DateTime), tally.Last.Local().Format(time.DateTime)))
		facts.fact("calls", tally.Calls.Summary(""))
		facts.write(w, "  ")
	}
}
