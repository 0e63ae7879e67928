package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// Check writes the result of the gate, after any change to the config. The version is that of the release
// whose rules were asked for, and empty for the state's own.
func Check(w io.Writer, sh shell.Shell, result gate.Report, plan *narrow.ConfigPlan, version string) {
	if plan != nil && plan.Applied {
		fmt.Fprintf(w, "The config is changed. To undo that:\n  %s\n\n", strings.Join(plan.Undo, "\n  "))
	}
	how := offerToApply
	version = strings.TrimSpace(version)
	if version != "" {
		how = onceInstalled(version)
	}
	if plan != nil && plan.Refusal != "" {
		how.lead = "remit will not make these changes: " + term.Clean(plan.Refusal) +
			". Settle that before you run them:"
	}
	const noneCouldStart = "No card is ready, and none could start.\n\n%s\n  %s\n"
	switch {
	case len(result.Decisions) > 0:
		verdicts(w, sh, result.Decisions, how)
		if result.Engine != "" {
			fmt.Fprintln(w, dim("Engine: "+term.Clean(result.Engine)))
		}
	case result.ConfigProblem != "":
		fmt.Fprintf(w, noneCouldStart, bad("config.invalid"), term.Indented(result.ConfigProblem))
	case result.RulesProblem != "":
		fmt.Fprintf(w, noneCouldStart, bad("policy.invalid"), term.Clean(result.RulesProblem))
	default:
		fmt.Fprintln(w, "No card is ready. Name a card, or try an agent with --agent.")
	}
}

// verdicts writes a row for each card, then each cause once, then the commands that cure them.
func verdicts(w io.Writer, sh shell.Shell, decisions []gate.Decision, how advice) {
	rowsOf(decisions, verdictRow).write(w, "", "CARD", "VERDICT", "AGENT", "TITLE", "WHY")
	for _, d := range decisions {
		if d.Explanation != nil {
			explanation(w, d)
		}
	}
	holds(w, decisions)
	causes(w, decisions, func(d gate.Decision) []policy.Reason { return d.Reasons }, bad)
	causes(w, decisions, func(d gate.Decision) []policy.Reason { return d.Warnings }, func(code string) string {
		return warn("warning: " + code)
	})
	configCommands(w, sh, decisions, how)
	fmt.Fprintf(w, "\n%s\n", verdictCounts(decisions))
}

func verdictRow(d gate.Decision) []string {
	verdict := "allowed"
	if !d.Allow {
		verdict = "denied"
	}
	return []string{
		shortID(d.CardID), graded(verdict), cmp.Or(term.Clean(d.Agent), "-"), term.Brief(d.Title, 40), codes(d),
	}
}

func verdictCounts(decisions []gate.Decision) string {
	denied := slices.DeleteFunc(slices.Clone(decisions), func(d gate.Decision) bool { return d.Allow })
	return fmt.Sprintf("%d allowed, %d denied", len(decisions)-len(denied), len(denied))
}

// holds writes once what the kernel keeps each agent's workers to.
func holds(w io.Writer, decisions []gate.Decision) {
	held := slices.DeleteFunc(slices.Clone(decisions), func(d gate.Decision) bool { return d.HeldBy == nil })
	for _, alike := range groupBy(held, func(d gate.Decision) string { return fmt.Sprint(d.Agent, *d.HeldBy) }) {
		hold := alike[0].HeldBy
		fmt.Fprintf(w, "\nAs configured, %s holds the workers of agent %s to:\n", good("the kernel"),
			term.Clean(alike[0].Agent))
		for _, path := range hold.Paths {
			except := exceptions(path.Except, nil)
			if len(path.Except) > shownProtected {
				except = " except " + term.Count(len(path.Except), "path") + ", which --json lists"
			}
			cleanLine(w, "  %-8s %s", verb(path.Writable), path.Path+except)
		}
		fmt.Fprintf(w, "  %-8s %s\n", "network", networkOf(hold.Network))
	}
}

func networkOf(has bool) string {
	if has {
		return "the host's, for its commands"
	}
	return "none for its commands"
}

// shortID cuts a UUID to its first group, as OpenClaw does, and leaves other ids whole.
func shortID(id string) string {
	id = term.Clean(id)
	if len(id) == 36 && id[8] == '-' {
		return id[:8]
	}
	return id
}

func codes(d gate.Decision) string {
	var seen []string
	add := func(code string) {
		if !slices.Contains(seen, code) {
			seen = append(seen, code)
		}
	}
	for _, reason := range d.Reasons {
		add(term.Clean(reason.Code))
	}
	if len(seen) > 3 {
		seen = append(seen[:2], fmt.Sprintf("%d more", len(seen)-2))
	}
	for _, warning := range d.Warnings {
		add(warn("(" + term.Clean(warning.Code) + ")"))
	}
	return strings.Join(seen, ", ")
}

func explanation(w io.Writer, d gate.Decision) {
	stored := "none"
	if d.Explanation.Stored != nil {
		stored = authority(*d.Explanation.Stored)
	}
	fmt.Fprintf(w, "\n%s  %s\n", bold(term.Clean(d.CardID)), term.Clean(d.Title))
	effective := authority(d.Authority)
	if d.HeldBy != nil && d.Authority.Unrestricted {
		effective += " to OpenClaw, and held by the kernel"
	}
	rows{
		{"stored authority", stored},
		{"caller's authority", authority(d.Explanation.Caller)},
		{"effective authority", effective},
		{"worker's folder", cmp.Or(term.Clean(d.Cwd), "chosen by OpenClaw")},
		{"session", term.Clean(d.SessionKey)},
	}.write(w, "  ")
	var checks rows
	for _, check := range d.Explanation.Checks {
		checks = append(checks, []string{graded(check.Result), term.Clean(check.Rule), dim(term.Clean(check.Code))})
	}
	fmt.Fprintln(w)
	checks.write(w, "  ")
}

func authority(a policy.Authority) string {
	roots := term.Clean(strings.Join(a.Roots, ", "))
	switch {
	case a.Unrestricted:
		return "unrestricted"
	case len(a.Roots) == 0:
		return "no folder"
	case a.Writable:
		return "read and write " + roots
	}
	return "read " + roots
}
