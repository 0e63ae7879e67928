package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/confine"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
)

// ConfinePlan writes the edits, and what each agent will have.
func ConfinePlan(w io.Writer, sh shell.Shell, plan *confine.Plan) {
	configEditsUnder(w, pluginEdits(w, plan.Plugin), plan.Config.Edits)
	grantEdits(w, plan.File, plan.Changes)
	outlook := plan.Outlook
	outlook.Effect.LostTools = nil // each agent's are named with their reasons
	moves := movesOf(outlook)
	for _, agent := range plan.Agents {
		network := "no network"
		if agent.Network {
			network = "the network"
		}
		moves[agent.ID] = slices.Insert(moves[agent.ID], 0,
			"runs its commands and file tools in a sandbox, with its workspace, its grants and "+network)
		names := slices.Sorted(maps.Keys(agent.LostTools))
		for _, alike := range groupBy(names, func(name string) string { return agent.LostTools[name] }) {
			subject := "each"
			if len(alike) == 1 {
				subject = "it"
			}
			moves.add(agent.ID, "loses %s: %s %s", strings.Join(alike, ", "), subject, agent.LostTools[alike[0]])
		}
	}
	moves.write(w)
	toolchains(w, sh, plan.Agents)
	caveats(w, plan.Outlook)
	fmt.Fprintln(w)
}

func toolchains(w io.Writer, sh shell.Shell, agents []*confine.Agent) {
	heading := warn("Commands will not find these programs of your PATH, which lie under the home. To let them:")
	for _, agent := range agents {
		words := []string{agent.ID}
		for _, folder := range agent.Toolchains {
			words = append(words, "--read", folder)
		}
		if len(words) > 1 {
			if heading != "" {
				fmt.Fprintf(w, "\n%s\n", heading)
			}
			heading = ""
			cleanLine(w, "  %s", sh.Remit("grant", words...))
		}
	}
}

// Confined writes what was done, and the next step.
func Confined(w io.Writer, sh shell.Shell, plan *confine.Plan) {
	for _, agent := range plan.LeftOut {
		fmt.Fprintln(w, warn(term.Clean("Agent "+agent.ID+" is left out: "+agent.Reason+".")))
	}
	var ids []string
	for _, agent := range plan.Agents {
		ids = append(ids, agent.ID)
	}
	switch {
	case plan.Refusal != "":
		cleanLine(w, "Nothing was changed: %s.", plan.Refusal)
	case plan.Applied:
		fmt.Fprintln(w, good(term.Clean("Confined "+agentsNamed(ids)+".")), uptake(sh, plan))
		cleanLine(w, "  To prove it:     %s", sh.Remit("audit"))
		cleanLine(w, "  To add a folder: %s", sh.Remit("grant", ids[0], "--write", "FOLDER"))
		cleanLine(w, "  To undo it:      %s", sh.Remit("confine --undo", ids...))
	case len(ids) == 0:
		fmt.Fprintln(w, "There is nothing to change.")
	case !plan.Pending():
		cleanLine(w, "There is nothing to change for %s, already confined.", agentsNamed(ids))
		if plan.Restart {
			fmt.Fprintln(w, warn("The running Gateway lacks the back end."), takingUp(true))
		}
		caveats(w, plan.Outlook)
	}
}

func uptake(sh shell.Shell, plan *confine.Plan) string {
	switch backend := plan.Backend; {
	case !plan.Reloading():
		return takingUp(plan.Restart)
	case backend == nil:
		return warn("The running Gateway has not taken that up yet.") + term.Clean(" See "+sh.Remit("plugin status")+".")
	case backend.Starts:
		return "The running Gateway has taken that up."
	default:
		return bad("No sandbox starts inside the Gateway, so no command will run: ") + term.Clean(backend.Problem) +
			"\n  " + term.Indented(backend.Fix)
	}
}

// UnconfinePlan writes what would be taken back, and how access would move.
func UnconfinePlan(w io.Writer, plan *confine.UndoPlan) {
	if len(plan.Reverted) > 0 {
		fmt.Fprintln(w, bold("OpenClaw's config"))
	}
	for _, item := range plan.Reverted {
		cleanLine(w, "  %s: %s becomes %s", item.Key, shown(item.From), shown(item.To))
	}
	grantEdits(w, plan.File, plan.Changes)
	if plan.Plugin != nil {
		Plan(w, plan.Plugin)
	}
	if len(plan.Left) > 0 {
		fmt.Fprintf(w, "\n%s\n", warn("Left as it is"))
	}
	for _, item := range plan.Left {
		cleanLine(w, "  %s: %s; before remit confine it was %s", item.Key, item.Reason, shown(item.To))
	}
	movesOf(plan.Outlook).write(w)
	caveats(w, plan.Outlook)
	fmt.Fprintln(w)
}

// Unconfined writes what was done.
func Unconfined(w io.Writer, sh shell.Shell, plan *confine.UndoPlan) {
	switch {
	case plan.Refusal != "":
		cleanLine(w, "Nothing was changed: %s.", plan.Refusal)
	case plan.Applied && len(plan.Agents) > 0:
		fmt.Fprintln(w, good(term.Clean("Undone for "+agentsNamed(plan.Agents)+".")), takingUp(plan.Restart))
		for _, id := range plan.StillBound {
			fmt.Fprintln(w, warn(term.Clean("Agent "+id+" is still bound by its grants, and can run no command.")))
			cleanLine(w, "  To set it free: %s", sh.Remit("grant", id, "--remove"))
		}
	case plan.Applied:
		fmt.Fprintln(w, good("Undone."), takingUp(plan.Restart))
	case !plan.Pending():
		fmt.Fprintln(w, "There is nothing to undo: no such agent is confined.")
	}
}

func agentsNamed(ids []string) string {
	if len(ids) == 1 {
		return "agent " + ids[0]
	}
	return "agents " + strings.Join(ids, ", ")
}

func takingUp(restart bool) string {
	if restart {
		return "Restart the Gateway."
	}
	return "A running Gateway takes that up by itself."
}
