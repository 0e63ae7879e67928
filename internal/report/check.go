// Package report writes the results of the gate, the review and the migration as text, HTML or SARIF.
package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// Check writes the result of the gate.
func Check(w io.Writer, result gate.Report) {
	const noneCouldStart = "No card is ready, and none could start.\n\n%s\n  %s\n"
	switch {
	case len(result.Decisions) > 0:
		Decisions(w, result.Decisions)
		if result.Engine != "" {
			fmt.Fprintln(w, term.Dim("Engine: "+term.Clean(result.Engine)))
		}
	case result.ConfigProblem != "":
		fmt.Fprintf(w, noneCouldStart, term.Bad("config.invalid"), term.Clean(result.ConfigProblem))
	case result.RulesProblem != "":
		fmt.Fprintf(w, noneCouldStart, term.Bad("policy.invalid"), term.Clean(result.RulesProblem))
	default:
		fmt.Fprintln(w, "No card is ready. Name a card, or try an agent with --agent.")
	}
}

// Decisions writes a row for each card, then each cause once, then the commands that cure them.
func Decisions(w io.Writer, decisions []gate.Decision) {
	var rows [][]string
	denied := 0
	for _, d := range decisions {
		verdict := term.Good("allowed")
		if !d.Allow {
			verdict = term.Bad("denied")
			denied++
		}
		rows = append(rows, []string{shortID(d.CardID), verdict, cmp.Or(term.Clean(d.Agent), "-"), term.Brief(d.Title, 40), codes(d)})
	}
	term.Table(w, "", []string{"CARD", "VERDICT", "AGENT", "TITLE", "WHY"}, rows)
	for _, d := range decisions {
		if d.Explanation != nil {
			explanation(w, d)
		}
	}
	for _, cause := range causes(decisions, func(d gate.Decision) []policy.Reason { return d.Reasons }) {
		cause.write(w, term.Bad(cause.code), len(decisions) > 1)
	}
	for _, cause := range causes(decisions, func(d gate.Decision) []policy.Reason { return d.Warnings }) {
		cause.write(w, term.Warn("warning: "+cause.code), len(decisions) > 1)
	}
	configCommands(w, decisions)
	fmt.Fprintf(w, "\n%d allowed, %d denied\n", len(decisions)-denied, denied)
}

// shortID cuts a UUID to its first group, as OpenClaw does, and leaves other ids whole.
func shortID(id string) string {
	if id = term.Clean(id); len(id) == 36 && id[8] == '-' {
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
		add(term.Warn("(" + term.Clean(warning.Code) + ")"))
	}
	return strings.Join(seen, ", ")
}

func explanation(w io.Writer, d gate.Decision) {
	stored := "none"
	if d.Explanation.Stored != nil {
		stored = Authority(*d.Explanation.Stored)
	}
	fmt.Fprintf(w, "\n%s  %s\n", term.Bold(term.Clean(d.CardID)), term.Clean(d.Title))
	term.Table(w, "  ", nil, [][]string{
		{"stored authority", stored},
		{"caller's authority", Authority(d.Explanation.Caller)},
		{"effective authority", Authority(d.Authority)},
		{"worker's folder", cmp.Or(term.Clean(d.Cwd), "chosen by OpenClaw")},
		{"session", term.Clean(d.SessionKey)},
	})
	style := map[string]func(...any) string{"passed": term.Good, "warned": term.Warn, "failed": term.Bad}
	var rows [][]string
	for _, check := range d.Explanation.Checks {
		rows = append(rows, []string{style[check.Result](check.Result), term.Clean(check.Rule), term.Dim(term.Clean(check.Code))})
	}
	fmt.Fprintln(w)
	term.Table(w, "  ", nil, rows)
}

// Authority puts an authority into words.
func Authority(a policy.Authority) string {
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
