package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/nextstep"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// advice introduces the config changes that cure denials.
type advice struct {
	lead     string
	canApply bool
}

var offerToApply = advice{"To make the config changes, add --apply, or run these in order:", true}

// onceInstalled is for another release's verdicts: the installed one may refuse the keys that cure them.
func onceInstalled(version string) advice {
	return advice{lead: "Once OpenClaw " + term.Clean(version) + " is installed, run these in order:"}
}

func configCommands(w io.Writer, sh shell.Shell, decisions []gate.Decision, how advice) {
	var lines, byHand []string
	seen := map[string]bool{}
	for _, d := range decisions {
		for _, reason := range d.Reasons {
			// One change can cure several reasons of a code, and comes with only one of them.
			if !slices.ContainsFunc(d.Reasons, func(r policy.Reason) bool { return r.Code == reason.Code && len(r.Set) > 0 }) {
				byHand = append(byHand, reason.Code)
			}
			for _, setting := range reason.Set {
				if line := nextstep.ConfigCommand(sh, setting) + how.caution(setting, d); !seen[line] {
					seen[line], lines = true, append(lines, line)
				}
			}
		}
	}
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(w, "\n%s\n  %s\n", bold(how.lead), strings.Join(lines, "\n  "))
	slices.Sort(byHand)
	if len(byHand) > 0 {
		fmt.Fprintf(w, "These lines do not cure %s: see the fixes above.\n",
			term.Clean(strings.Join(slices.Compact(byHand), ", ")))
	}
}

// caution says on a line of its own what else a change does.
func (how advice) caution(setting policy.Setting, d gate.Decision) (note string) {
	key := configdoc.Key(setting.Path).String()
	if !strings.HasPrefix(key, "agents.entries") && !strings.HasPrefix(key, "agents.list") {
		note += "\n    # Warning: that key is global, and changes every agent that has no setting of its own."
	}
	if strings.HasSuffix(key, ".sandbox.mode") {
		note += "\n    # Warning: the agent then runs only with an engine that has its image."
		if how.canApply {
			note += " --apply checks that first."
		}
	}
	if strings.HasSuffix(key, ".binds") {
		note += "\n    # Warning: the sandbox loses every bind that is not in that list."
	}
	if strings.HasSuffix(key, ".workspaceAccess") &&
		slices.ContainsFunc(d.Reasons, func(r policy.Reason) bool { return r.Code == "path.protected" }) {
		note += "\n    # Warning: that lets the worker write what path.protected names. Cure that first."
	}
	return note
}
