package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/nextstep"
	"github.com/remit/remit/internal/plugin/install"
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// namedFiles is how many of the plugin's files a plan lists. It counts more.
const namedFiles = 4

// Plan shows only remit's own keys: the config's other lines can hold secrets.
func Plan(w io.Writer, plan *install.Plan) { pluginEdits(w, plan) }

// pluginEdits gives the file under whose heading it has ended.
func pluginEdits(w io.Writer, plan *install.Plan) (file string) {
	if len(plan.Files) > 0 {
		verb := "write"
		if plan.Settings == nil {
			verb = "remove"
		}
		files := term.Clean(strings.Join(plan.Files, ", "))
		if len(plan.Files) > namedFiles {
			files = fmt.Sprintf("%d files of the plugin", len(plan.Files))
		}
		fmt.Fprintf(w, "%s\n  %s %s\n", bold(term.Clean(plan.Dir)), verb, files)
	}
	for _, change := range plan.Changes {
		if change.File != file {
			file = change.File
			fmt.Fprintln(w, bold(term.Clean(file)))
		}
		switch {
		case file == "":
		case change.Value == nil:
			fmt.Fprintln(w, "  remove", change.Key)
		default:
			fmt.Fprintln(w, "  set", change.Key, "=", term.Clean(string(change.Value)))
		}
	}
	return file
}

// CommandsByHand gives OpenClaw's commands for the changes that remit cannot make itself.
func CommandsByHand(sh shell.Shell, plan *install.Plan) []string {
	commands := []string{}
	for _, change := range plan.Changes {
		setting := policy.Setting{Path: policy.Key(change.Key), Value: change.Value}
		switch last := len(change.Key) - 1; {
		case plan.ByHand == "":
		case change.Value == nil:
			commands = append(commands, sh.OpenClaw("config unset", change.Key.String()))
		case change.Key[last] == 0: // the list may not exist
			list := policy.Setting{Path: setting.Path[:last], Value: []jsontext.Value{change.Value}}
			commands = append(commands, nextstep.ConfigCommand(sh, list))
		default:
			commands = append(commands, nextstep.ConfigCommand(sh, setting))
		}
	}
	return commands
}

// PlanOutcome writes what came of a plan, and the next step.
func PlanOutcome(w io.Writer, sh shell.Shell, r *install.Plan) {
	for _, path := range r.Copies {
		fmt.Fprintln(w, "Kept a copy:", term.Clean(path))
	}
	reload := takingUp(r.Restart)
	switch {
	case len(r.Confined) > 0:
		cleanLine(w, "Nothing was changed: the plugin is the sandbox of %s, which could not run without it.",
			agentsNamed(r.Confined))
		cleanLine(w, "To set that free, and then uninstall:")
		cleanLine(w, "  %s", sh.Remit("confine --undo", r.Confined...))
		cleanLine(w, "  %s", sh.Remit("plugin uninstall"))
	case r.ByHand != "":
		fmt.Fprintf(w,
			"%s: %s.\nMake these changes, in this order or in the config's source, then run this command again:\n  %s\n",
			warn("The config is unchanged"), term.Clean(r.ByHand), strings.Join(CommandsByHand(sh, r), "\n  "))
	case r.Empty() && r.Settings == nil:
		fmt.Fprintln(w, "The plugin is not installed.")
	case r.Empty():
		fmt.Fprintf(w, "Already installed, in %s mode.\n", r.Settings.Mode)
	case !r.Applied:
		fmt.Fprintln(w, "Nothing was changed.")
	case r.Settings == nil:
		fmt.Fprintln(w, "Uninstalled. The records stay.", reload)
	default:
		fmt.Fprintf(w, "Installed, in %s mode. %s Then prove it: %s\n", r.Settings.Mode, reload, sh.Remit("plugin status"))
	}
	if r.Settings != nil && r.Settings.Mode == record.ModeObserve {
		fmt.Fprintln(w, "Observe mode blocks nothing. To block:", sh.Remit("plugin install --mode enforce"))
	}
	for _, obstacle := range r.Obstacles {
		fmt.Fprintf(w, "%s %s\n", bad("Not in force:"), obstacle)
	}
}

// PluginStatus writes whether the plugin is in force, and why not.
func PluginStatus(w io.Writer, s status.Status) {
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "  %-8s %s\n", label, term.Clean(text))
		}
	}
	hasCards := s.Grants == nil || !s.Grants.Only
	if s.InForce && s.Mode == record.ModeObserve {
		fmt.Fprintln(w, s.State+", observing only: verdicts are recorded and nothing is blocked")
	} else {
		fmt.Fprintln(w, s.State)
	}
	line("mode", s.Mode)
	if s.Enforcing && s.State != status.Refusing && hasCards {
		when := "late, once the container is made"
		if s.EarlyRefusal {
			when = "early, before a container is made"
		}
		line("refuses", when)
	}
	if s.Backend != nil && s.Backend.Registered && s.Backend.Starts {
		line("sandbox", "the back end remit is registered, and a sandbox starts")
	}
	line("policy", s.PolicyDigest)
	line("binary", s.Binary)
	if grants := s.Grants; grants != nil {
		line("grants", grants.File)
		line("bound", cmp.Or(strings.Join(grants.Bound, ", "), "no agent"))
		if s.HoldsGrants && len(grants.Bound) > 0 {
			line("judges", "their tool calls, in every session")
		}
		if len(grants.Bound) > 0 {
			line("held", heldAgents(grants))
		}
	}
	for i, cause := range s.Causes {
		line("cause", cause.Message)
		if i == len(s.Causes)-1 || s.Causes[i+1].Fix != cause.Fix {
			line("fix", cause.Fix)
		}
	}
	for _, warning := range s.Warnings {
		line("warning", warning.Message)
		line("fix", warning.Fix)
	}
	if len(s.Ungated) > 0 && hasCards {
		fmt.Fprintln(w, "\nThe workers of these agents are judged at their first tool call, and not before they start:")
		for _, runner := range s.Ungated {
			line(runner.Agent, runner.Message)
		}
		fmt.Fprintln(w, `To judge one at its start, set agentRuntime.id to "openclaw" for that model or its provider.`)
	}
}

func heldAgents(grants *status.Grants) string {
	var parts []string
	if len(grants.Held) > 0 {
		parts = append(parts, strings.Join(grants.Held, ", "))
	}
	inPart := slices.DeleteFunc(slices.Clone(grants.Confined), func(id string) bool {
		return slices.Contains(grants.Held, id) || !slices.Contains(grants.Bound, id)
	})
	if len(inPart) > 0 {
		parts = append(parts, "the commands and file tools of "+strings.Join(inPart, ", ")+", by the kernel (as configured)")
	}
	return cmp.Or(strings.Join(parts, "; "), "none of them")
}
