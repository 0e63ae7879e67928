package render

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/term"
)

// shownDifferences is how much of one change the history lists, since a first file brings all its grants at once.
const shownDifferences = 10

// Grants writes what each agent has, what is amiss, and the latest changes.
func Grants(w io.Writer, sh shell.Shell, report grant.Report) {
	account := report.Account(sh)
	if report.Found {
		fmt.Fprintln(w, bold(term.Clean(report.File)))
	} else {
		cleanLine(w, "%s", account.NoFile)
	}
	for _, path := range report.Never {
		cleanLine(w, "  %s", phrase("never", path.Value, expiry(path.Until)))
	}
	for _, agent := range account.Agents {
		fmt.Fprintf(w, "\n%s: %s\n", bold("Agent "+term.Clean(agent.ID)), holdOn(agent))
		agentGrants(w, agent, report.Protected)
	}
	for i, sentence := range account.Unenforced {
		if i == 0 {
			fmt.Fprintf(w, "\n%s\n", warn(term.Clean(sentence)))
		} else {
			cleanLine(w, "  %s", sentence)
		}
	}
	errorsByFix(w, "error", report.Findings)
	grantHistory(w, report)
}

func holdOn(agent grant.AgentAccount) string {
	holder := agent.Holder
	if agent.Held {
		holder = good(holder)
	} else if agent.Bound {
		holder = bad(holder)
	}
	return phrase(agent.Standing, holder, agent.Proviso)
}

func agentGrants(w io.Writer, agent grant.AgentAccount, protected audit.Protected) {
	for _, has := range agent.Holdings {
		what, how := has.Text, ""
		if has.Path != "" {
			what, how = has.Path+exceptions(slices.Concat(has.Except, has.Protected), protected), "("+has.How+")"
		}
		cleanLine(w, "  %-8s %s", has.Label, phrase(what, expiry(has.Until), how))
	}
	if closing := phrase(agent.Doubt, agent.Cure.Text, agent.Cure.Command); closing != "" {
		cleanLine(w, "  %s", closing)
	}
}

func grantHistory(w io.Writer, report grant.Report) {
	if len(report.History) == 0 {
		return
	}
	fmt.Fprintf(w, "\n%s\n", bold("Changes, newest first"))
	for _, change := range report.History {
		cleanLine(w, "  %s  %s", change.Time.Local().Format(time.DateTime), author(change))
		if change.Problem != "" {
			cleanLine(w, "    left a mistake: %s", change.Problem)
		}
		for _, d := range change.Differences[:min(len(change.Differences), shownDifferences)] {
			cleanLine(w, "    %s", difference(d))
		}
		if len(change.Differences) > shownDifferences {
			fmt.Fprintf(w, "    and %d more, which --json lists\n", len(change.Differences)-shownDifferences)
		}
	}
	if report.Earlier > 0 {
		fmt.Fprintf(w, "  and %s, which --history lists\n", term.Count(report.Earlier, "earlier change"))
	}
}

func author(change grants.Change) string {
	switch {
	case change.How != grants.ByHand:
		return change.User + ", with " + change.How
	case change.User == "":
		return change.How
	}
	return change.How + ", in a file of " + change.User + "'s"
}
