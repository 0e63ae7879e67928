package report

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
	audit.New:       " [new]",
	audit.Worse:     " [more severe than in the baseline]",
	audit.Unchanged: " [in the baseline]",
}

// AuditText writes a review for a terminal, with what matters most at the end, where the eye is.
// A review of one path starts with its answer.
func AuditText(w io.Writer, result audit.Result) {
	if path := result.Evidence.Path; path != "" {
		whoCanTouch(w, path, result.Access)
		auditFindings(w, result)
		fmt.Fprintln(w)
		auditEvidence(w, result.Evidence)
	} else {
		auditEvidence(w, result.Evidence)
		accessMap(w, "Access map", pointers(result.Access), shownHolders)
		auditFindings(w, result)
	}
	fmt.Fprintf(w, "\n%s\n", term.Bold(AuditSummary(result)))
}

func auditEvidence(w io.Writer, e audit.Evidence) {
	fmt.Fprintln(w, term.Bold("Evidence"))
	for _, f := range evidence(e) {
		fmt.Fprintf(w, "  %s  %s\n", term.Dim(fmt.Sprintf("%-13s", f.Label)), f.Value)
	}
}

func auditFindings(w io.Writer, result audit.Result) {
	type key struct {
		code, severity, baseline string
		suppression              *audit.Suppression
	}
	groups := groupBy(pointers(result.Findings), func(f *audit.Finding) key {
		return key{f.Code, f.Severity, f.BaselineState, f.Suppression}
	})
	if len(groups) == 0 {
		fmt.Fprintf(w, "\n%s\n", term.Good("No findings."))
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
	style := term.Bold
	switch {
	case !first.Open():
		style = term.Dim
	case first.Severity == "error":
		style = term.Bad
	case first.Severity == "warning":
		style = term.Warn
	}
	heading := term.Clean(first.Severity + ": " + first.Code)
	if len(group) > 1 {
		heading += fmt.Sprintf(" (%d)", len(group))
	}
	heading += baselineMarks[first.BaselineState]
	fmt.Fprintf(w, "\n%s\n", style(heading))
	if s := first.Suppression; s != nil {
		fmt.Fprintf(w, "  Suppressed until %s: %s\n", s.Expires, term.Clean(s.Reason))
	}

	messages := groupBy(group, func(f *audit.Finding) string { return f.Message })
	for _, same := range messages[:min(len(messages), shownMessages)] {
		fmt.Fprintf(w, "  %s\n    %s\n", term.Clean(same[0].Message), term.Dim(affected(same)))
	}
	if more := len(messages) - shownMessages; more > 0 {
		fmt.Fprintf(w, "  and %d more like these; --json has them all\n", more)
	}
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
