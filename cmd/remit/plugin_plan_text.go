package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/remit/remit/internal/decisions"
	"github.com/remit/remit/internal/plugin"
	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// writePlan shows only remit's own keys: the config's other lines can hold secrets.
func writePlan(w io.Writer, plan *plugin.Plan) {
	if len(plan.Files) > 0 {
		verb := "write"
		if plan.Settings == nil {
			verb = "remove"
		}
		fmt.Fprintf(w, "%s\n  %s %s\n", term.Bold(term.Clean(plan.Dir)), verb, term.Clean(strings.Join(plan.Files, ", ")))
	}
	file := ""
	for _, change := range plan.Changes {
		if change.File != file {
			file = change.File
			fmt.Fprintln(w, term.Bold(term.Clean(file)))
		}
		switch {
		case file == "":
		case change.Value == nil:
			fmt.Fprintln(w, "  remove", change.Key)
		default:
			fmt.Fprintln(w, "  set", change.Key, "=", term.Clean(string(change.Value)))
		}
	}
}

func commandsByHand(plan *plugin.Plan) []string {
	commands := []string{}
	for _, change := range plan.Changes {
		setting := policy.Setting{Path: policy.Key(change.Key), Value: change.Value}
		switch last := len(change.Key) - 1; {
		case plan.ByHand == "":
		case change.Value == nil:
			commands = append(commands, "openclaw config unset "+shellescape.Quote(change.Key.String()))
		case change.Key[last] == 0: // the list may not exist
			commands = append(commands, report.ConfigCommand(policy.Setting{Path: setting.Path[:last], Value: []json.RawMessage{change.Value}}))
		default:
			commands = append(commands, report.ConfigCommand(setting))
		}
	}
	return commands
}

type planResult struct {
	*plugin.Plan
	Commands []string `json:"commands"` // that make the changes by hand
}

func (r planResult) write(w io.Writer) {
	for _, path := range r.Copies {
		fmt.Fprintln(w, "Kept a copy:", term.Clean(path))
	}
	switch {
	case r.ByHand != "":
		fmt.Fprintf(w, "%s: %s.\nMake these changes, in this order or in the config's source, then run this command again:\n  %s\n",
			term.Warn("The config is unchanged"), term.Clean(r.ByHand), strings.Join(r.Commands, "\n  "))
	case r.Empty() && r.Settings == nil:
		fmt.Fprintln(w, "The plugin is not installed.")
	case r.Empty():
		fmt.Fprintf(w, "Already installed, in %s mode.\n", r.Settings.Mode)
	case !r.Applied:
		fmt.Fprintln(w, "Nothing was changed.")
	case r.Settings == nil:
		fmt.Fprintln(w, "Uninstalled. The decision record stays. Restart the Gateway if it does not reload its config.")
	default:
		fmt.Fprintf(w, "Installed, in %s mode. Restart the Gateway, then prove it: remit plugin status\n", r.Settings.Mode)
	}
	if r.Settings != nil && r.Settings.Mode == decisions.ModeObserve {
		fmt.Fprintln(w, "Observe mode blocks nothing. To block: remit plugin install --mode enforce")
	}
	for _, obstacle := range r.Obstacles {
		fmt.Fprintf(w, "%s %s\n", term.Bad("Not in force:"), obstacle)
	}
}
