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

var keptOutBy = map[string]string{
	grant.BySandbox:       "no effect in its sandbox, which does not mount it so",
	grant.ByWorkspaceOnly: "no effect: tools.fs.workspaceOnly keeps it out",
	grant.ByTools:         "no effect: it has no tool for that",
}

var sandboxes = map[string]string{grant.Kernel: "the kernel", grant.Container: "a container"}

// Grants writes what each agent has, what is amiss, and the latest changes.
func Grants(w io.Writer, sh shell.Shell, report grant.Report) {
	if report.Found {
		fmt.Fprintln(w, bold(term.Clean(report.File)))
	} else {
		cleanLine(w, "There is no %s, so no agent is bound. To begin: %s", report.File, sh.Remit("grant --never ~/.ssh"))
	}
	for _, path := range report.Never {
		cleanLine(w, "  %s", phrase("never", path.Value, expiry(path.Until)))
	}
	for _, agent := range report.Agents {
		fmt.Fprintf(w, "\n%s: %s\n", bold("Agent "+term.Clean(agent.ID)), holdOn(agent, report.Enforcement))
		agentGrants(w, agent, report.Protected)
	}
	if report.Binds() && !report.Enforcement.Enforced {
		fmt.Fprintln(w)
		unenforced(w, report.Enforcement)
		if slices.ContainsFunc(report.Agents, func(agent grant.Agent) bool { return agent.HeldBy == grant.Kernel }) {
			fmt.Fprintln(w, "  The kernel still holds the commands and file tools of its agents, but none of their other tools.")
		}
	}
	errorsByFix(w, "error", report.Findings)
	grantHistory(w, report)
}

func holdOn(agent grant.Agent, plugin grant.Enforcement) string {
	bound := "not bound"
	if agent.Bound {
		bound = "bound"
	}
	sandbox := sandboxes[agent.HeldBy]
	switch {
	case sandbox != "" && agent.Bound && plugin.Enforced:
		return bound + ", held by " + good(sandbox) + " (as configured) and the plugin"
	case sandbox != "":
		return bound + ", held by " + good(sandbox) + " (as configured)"
	case agent.HeldBy == grant.Plugin:
		return bound + ", held by " + good("the plugin")
	case agent.Bound:
		return bound + ", held by " + bad("nothing")
	}
	return bound + ", held by nothing"
}

func agentGrants(w io.Writer, agent grant.Agent, protected audit.Protected) {
	line := func(label string, parts ...string) { cleanLine(w, "  %-8s %s", label, phrase(parts...)) }
	if agent.InDoubt {
		fmt.Fprintln(w, "  A mistake in the file leaves its grants in doubt.")
		return
	}
	if agent.Host {
		line("host", "all that OpenClaw gives it", expiry(agent.HostUntil))
	}
	for _, path := range agent.Paths {
		if isProgramInGrant(path.Kind) {
			continue
		}
		how := path.Via
		if path.KeptOutBy != "" {
			how = keptOutBy[path.KeptOutBy]
		}
		line(verb(path.Writable), path.Path+exceptions(path.Except, protected), expiry(path.Until), "("+how+")")
	}
	for _, other := range agent.MayAsk {
		line("may ask", other.Value, expiry(other.Until))
	}
	if agent.Network {
		line("network", "for its commands", expiry(agent.NetworkUntil))
	} else if agent.HeldBy == grant.Kernel {
		line("network", networkOf(false))
	}
	if agent.RequireApproval {
		line("approval", "required for its unrestricted cards")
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
