package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// GrantPlan writes the edits, and how access would move.
func GrantPlan(w io.Writer, plan *grant.Plan) {
	grantEdits(w, plan.File, plan.Changes)
	if plan.Config.Pending() {
		configEdits(w, plan.Config.Edits)
		fmt.Fprintln(w, "  That cures the following, unless you decline it with --no-config:")
		for _, reason := range plan.Config.Reasons {
			cleanLine(w, "    %s", reason)
		}
	}
	moves := movesOf(plan.Outlook)
	moves.addNetwork(plan)
	moves.write(w)
	if len(moves) == 0 {
		fmt.Fprintln(w, "\nNo agent gains or loses a path or a tool.")
	}
	caveats(w, plan.Outlook)
	fmt.Fprintln(w)
}

// addNetwork speaks only of confined agents, since the network of no other depends on the grants.
func (e effects) addNetwork(plan *grant.Plan) {
	for _, change := range plan.Changes {
		switch {
		case change.Kind != grants.KindNetwork || !slices.Contains(plan.Confined, change.Agent):
		case change.Removed:
			e.add(change.Agent, "can no longer reach the network with its commands; its web tools and messages still do")
		default:
			e.add(change.Agent, "can then reach the network with its commands, your local services included")
		}
	}
}

func grantEdits(w io.Writer, file string, changes []grants.Difference) {
	if len(changes) > 0 {
		fmt.Fprintln(w, bold(term.Clean(file)))
	}
	for _, change := range changes {
		cleanLine(w, "  %s", difference(change))
	}
}

func movesOf(outlook grant.Outlook) effects {
	moves := effectOf(outlook.Effect)
	for _, route := range outlook.LostRoutes {
		moves.add(route.From, "can no longer hand work to agent %s; to keep that: %s", route.To, route.Keep)
	}
	return moves
}

func caveats(w io.Writer, outlook grant.Outlook) {
	for _, caution := range outlook.Cautions {
		fmt.Fprintf(w, "\n%s\n", warn(term.Clean(caution)))
	}
	errorsByFix(w, "Still open", outlook.Gaps)
}

// errorsByFix leaves none out, and gives a fix once for all that it cures.
func errorsByFix(w io.Writer, heading string, findings []policy.Finding) {
	for _, alike := range groupBy(findings, func(f policy.Finding) string { return f.Code + f.Fix }) {
		fmt.Fprintf(w, "\n%s\n", bad(heading+": "+alike[0].Code))
		for _, finding := range alike {
			cleanLine(w, "  %s", finding.Message)
		}
		cleanLine(w, "  Fix: %s", alike[0].Fix)
	}
}

// Granted writes what was done, and whether it holds.
func Granted(w io.Writer, plan *grant.Plan) {
	switch {
	case plan.Refusal != "":
		cleanLine(w, "Nothing was changed: %s.", plan.Refusal)
	case plan.Applied && len(plan.Changes) > 0:
		fmt.Fprintln(w, good("The grants are saved."))
	case !plan.Applied && !plan.Pending():
		fmt.Fprintln(w, "There is nothing to change.")
		caveats(w, plan.Outlook)
	}
	if plan.Config.Applied {
		fmt.Fprintf(w, "The config is changed. To undo that:\n  %s\n", strings.Join(plan.Config.Undo, "\n  "))
	}
	if plan.Enforcement != nil {
		unenforced(w, *plan.Enforcement, plan.Confined)
	}
}

// unenforced does not call the grants unenforced where the kernel holds some agents to them.
func unenforced(w io.Writer, e grant.Enforcement, confined []string) {
	if e.Enforced {
		return
	}
	doubt := e.Doubt()
	if len(confined) > 0 {
		cleanLine(w, "The kernel holds the commands and file tools of %s to the grants.", agentsNamed(confined))
		doubt = "Other calls are not held, as far as remit can see: " + e.Reason + "."
	}
	fmt.Fprintln(w, warn(term.Clean(doubt)))
	cleanLine(w, "  %s", e.Fix)
}

func difference(d grants.Difference) string {
	if d.Removed {
		return "- " + grant.Describe(d.Grant)
	}
	return phrase("+", grant.Describe(d.Grant), expiry(d.Until))
}

func expiry(until time.Time) string {
	if until.IsZero() {
		return ""
	}
	return "until " + until.Local().Format(time.DateTime+" MST")
}
