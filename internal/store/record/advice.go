package record

import (
	"runtime"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
)

// Explained is a record as the operator is shown it. The additions are not stored, so an old record gets them too.
type Explained struct {
	Record
	Verdict string `json:"verdict"`
	// Line is the command that would allow a refused call.
	Line string `json:"line,omitempty"`
	// Steps say what to do about a refused call, the best first. The line is among them.
	Steps []shell.Step `json:"steps,omitempty"`
}

// Explain adds the words and the commands.
func (r Record) Explain(sh shell.Shell) Explained {
	r.Reasons = slices.Clone(r.Reasons)
	for i := range r.Reasons {
		r.Reasons[i].Fix = shell.ForCard(r.CardID, r.Reasons[i].Fix)
	}
	explained := Explained{Record: r, Verdict: Verdict(r.Allow, r.Mode)}
	if !r.IsRefusedCall() {
		return explained
	}
	for _, reason := range r.Reasons {
		if reason.Fix != "" { // the gate's, which is for the operator
			continue
		}
		for _, next := range r.stepsFor(sh, reason) {
			if !slices.Contains(explained.Steps, next) {
				explained.Steps = append(explained.Steps, next)
			}
		}
	}
	if len(r.Wanted) > 0 && !r.isBeyondGrants() {
		explained.Line = GrantLine(sh, r.Agent, r.Wanted)
		explained.Steps = append(explained.Steps, r.grantStep(explained.Line))
	}
	return explained
}

// IsRefusedCall tells a verdict on a tool call from one on a start.
func (r Record) IsRefusedCall() bool { return r.Source == SourceCall && r.Tool != "" && !r.Allow }

// isBeyondGrants reports whether the call would be refused even with all that it wanted.
func (r Record) isBeyondGrants() bool {
	return slices.ContainsFunc(r.Codes(), func(code string) bool {
		if code == "call.outside" {
			return !r.wantsEveryPath()
		}
		return code != "call.unconfined" && code != "call.escalates"
	})
}

func (r Record) wantsEveryPath() bool {
	isUnwanted := func(path string) bool {
		return !slices.ContainsFunc(r.Wanted, func(want policy.Wanted) bool {
			return want.Value != "" && hostpath.ContainsSlashed(want.Value, path)
		})
	}
	return len(r.Wanted) > 0 && !slices.ContainsFunc(r.Paths, isUnwanted)
}

func (r Record) wants(option string) bool {
	return slices.ContainsFunc(r.Wanted, func(want policy.Wanted) bool { return want.Option == option })
}

func (r Record) grantStep(line string) shell.Step {
	text := "To allow it:"
	switch {
	case line == "":
		text = "No command can spell that name. To allow it, type it into the grants file, with its escapes."
	case r.wants("host"):
		text = "To allow it on the host, which lifts all of the agent's bounds for that time:"
	case r.CardID != "" && !r.Authority.Unrestricted:
		text = "To allow it, as far as the card's own authority does, which no grant widens:"
	}
	return shell.Step{Text: text, Command: line}
}

// stepsFor gives what there is to do about a reason, other than to grant something.
func (r Record) stepsFor(sh shell.Shell, reason Reason) []shell.Step {
	switch reason.Code {
	case "call.unconfined":
		return r.stepsForExits(sh)
	case "call.outside":
		return r.stepsForPaths(sh)
	case "call.escalates":
		if len(r.Wanted) > 0 {
			return nil
		}
		return step("No grant allows that. Hand the work over yourself. To see who reaches what:", sh.Remit("audit"))
	case "call.protected":
		return step("No grant allows that, since Git would run it on the host. If you want the change, make it yourself.", "")
	case "grants.invalid":
		return step("Correct the grants file. To list its mistakes:", sh.Remit("grants"))
	case "runtime.code_mode":
		return step(settingsAgainst["javascript"], "")
	case "run.revoked":
		return step("The card was no longer this run's. If there is more to do, start it again.", "")
	case "run.unjudged":
		return step("The Gateway's log has the cause. To check the plugin:", sh.Remit("plugin status"))
	}
	return step("No grant overrides the rule "+reason.Code+".", "")
}

func step(text, command string) []shell.Step { return []shell.Step{{Text: text, Command: command}} }

func (r Record) stepsForPaths(sh shell.Shell) []shell.Step {
	switch {
	case r.wantsEveryPath():
		return nil
	case r.Shortened:
		return step("The record had no room for all of its paths. To see what the agent has:", sh.Remit("grants", r.Agent))
	case r.CardID != "":
		return step("No grant allows that: the path is protected, or not the card's. To see what its worker has:",
			sh.Remit("check", r.CardID))
	}
	return step("No grant allows that, since the path is protected. If it must be done, do it yourself.", "")
}

// settingsAgainst says how to close the kinds of exit that a setting opens.
var settingsAgainst = map[string]string{
	"exec_host":  "To keep its commands in its sandbox, set its tools.exec.host to sandbox.",
	"javascript": "To isolate its JavaScript, set its tools.codeMode to {enabled: 'auto', executor: 'quickjs'}.",
	"runtime":    "To keep its commands in its sandbox, give it models that run on OpenClaw's own runtime.",
	"mount":      "To keep its commands to its grants, take that mount out of its sandbox.",
}

func (r Record) stepsForExits(sh shell.Shell) (steps []shell.Step) {
	for _, kind := range r.Exits {
		if kind == "no_sandbox" || kind == "backend" {
			steps = append(steps, sandboxStep(sh, r.Agent))
		} else if text := settingsAgainst[kind]; text != "" {
			steps = append(steps, shell.Step{Text: text})
		}
	}
	// An earlier remit did not record the exits, and this is by far the most common.
	if len(r.Exits) == 0 && r.Tool == "exec" && r.wants("host") {
		steps = append(steps, sandboxStep(sh, r.Agent))
	}
	if len(steps) == 0 && len(r.Wanted) == 0 {
		return step("No grant allows that call. The agent was told to do the work in another way.", "")
	}
	return steps
}

func sandboxStep(sh shell.Shell, agent string) shell.Step {
	if runtime.GOOS != "linux" {
		return shell.Step{Text: "To let it run commands within its grants, in a container, set its sandbox.mode to all."}
	}
	return shell.Step{Text: "To let it run commands within its grants:", Command: sh.Remit("confine", agent)}
}
