package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/term"
)

const shownFixes = 2

var baselineMarks = map[string]string{
	audit.New:        " [new]",
	audit.Worse:      " [worse than in the baseline]",
	audit.Unchanged:  " [in the baseline]",
	audit.Uncompared: " [the baseline did not look for this]",
}

func auditText(w io.Writer, results []audit.Result) {
	if len(results) == 1 {
		hostText(w, results[0])
		return
	}
	labels := hostLabels(results)
	for i, result := range results {
		fmt.Fprintf(w, "%s\n\n", bold("Host "+labels[i]))
		hostText(w, result)
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, bold("All "+term.Count(len(results), "host")))
	for i, result := range results {
		fmt.Fprintf(w, "  %s: %s\n", labels[i], AuditSummary(result))
	}
}

// hostText has what matters most at the end, where the eye is. A review of one path or holder starts with its answer.
func hostText(w io.Writer, result audit.Result) {
	e := result.Evidence
	switch {
	case e.Path != "":
		whoCanTouch(w, e.Path, result.Access)
	case e.Holder != "":
		fmt.Fprintln(w, bold("What can "+term.Clean(e.Holder)+" reach?"))
		accessMap(w, "Directly", direct(result.Access), shownHolders)
		if len(result.Access) == 0 {
			fmt.Fprintln(w, "  No path that this review saw.")
		}
	default:
		auditEvidence(w, e)
		accessMap(w, "Access map", direct(result.Access), shownHolders)
	}
	routesText(w, result)
	auditFindings(w, result)
	if e.Path+e.Holder != "" {
		fmt.Fprintln(w)
		auditEvidence(w, e)
	}
	fmt.Fprintf(w, "\n%s\n", bold(AuditSummary(result)))
}

func auditEvidence(w io.Writer, e audit.Evidence) {
	fmt.Fprintln(w, bold("Evidence"))
	for _, f := range evidence(e) {
		fmt.Fprintf(w, "  %s  %s\n", dim(fmt.Sprintf("%-13s", f.Label)), f.Value)
	}
}

func auditFindings(w io.Writer, result audit.Result) {
	type key struct {
		code, severity, baseline string
		suppression              *audit.Suppression
	}
	groups := groupBy(pointers(result.Findings), func(f *audit.Finding) key {
		return key{f.Code, string(f.Severity), f.BaselineState, f.Suppression}
	})
	if len(groups) == 0 {
		fmt.Fprintf(w, "\n%s\n", good("No findings."))
	}
	for _, open := range []bool{true, false} {
		for _, group := range groups {
			if group[0].Open() == open {
				findingGroup(w, group)
			}
		}
	}
}

func findingGroup(w io.Writer, group []*audit.Finding) {
	first := group[0]
	style := bold
	switch {
	case !first.Open():
		style = dim
	case first.Severity == "error":
		style = bad
	case first.Severity == "warning":
		style = warn
	}
	heading := term.Clean(string(first.Severity) + ": " + first.Code)
	if len(group) > 1 {
		heading += fmt.Sprintf(" (%d)", len(group))
	}
	heading += baselineMarks[first.BaselineState]
	fmt.Fprintf(w, "\n%s\n", style(heading))
	if s := first.Suppression; s != nil {
		fmt.Fprintf(w, "  Suppressed until %s: %s\n", s.Expires, term.Clean(s.Reason))
	}

	message := func(f *audit.Finding) string { return f.Message }
	firstMessages(w, group[0].Code, group, message, func(same []*audit.Finding) string {
		if same[0].Code == "config.invalid" && same[0].Location != nil {
			return dim(fmt.Sprintf(" (line %d)", same[0].Location.Line))
		}
		return "\n    " + dim(affected(same))
	})
	fixes := groupBy(group, func(f *audit.Finding) string { return f.Fix })
	for _, same := range fixes[:min(len(fixes), shownFixes)] {
		fmt.Fprintln(w, "  Fix:", term.Clean(same[0].Fix))
	}
	if more := len(fixes) - shownFixes; more > 0 {
		fmt.Fprintf(w, "  and %d more; --json has each finding's fix\n", more)
	}
}

// affected names the first few subjects of findings that share a message.
func affected(same []*audit.Finding) string {
	var names []string
	for _, f := range same[:min(len(same), shownCards)] {
		name := subjectLabel(f.Subject)
		if !strings.Contains(f.Message, f.Path) {
			name += " at " + term.Clean(f.Path)
		}
		names = append(names, name)
	}
	line := strings.Join(slices.Compact(names), ", ")
	if more := len(same) - shownCards; more > 0 {
		line += fmt.Sprintf(" and %d more", more)
	}
	return line
}

func subjectLabel(s audit.Subject) string {
	kind, name := term.Clean(s.Kind), term.Clean(s.Name)
	switch {
	case name == "" || s.Name == s.ID:
		return kind + " " + shortID(s.ID)
	case s.Kind == "container":
		return kind + " " + name
	}
	return kind + " " + shortID(s.ID) + ` "` + term.Cut(name, 40) + `"`
}

func pointers[T any](items []T) []*T {
	out := make([]*T, len(items))
	for i := range items {
		out[i] = &items[i]
	}
	return out
}
