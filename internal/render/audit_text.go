package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

const (
	shownTasks = 5 // the things to do with which a report leads
	shownFixes = 5 // of one code
)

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

// hostText leads with what to do, and ends with the evidence. A review of one path or holder starts with its answer.
func hostText(w io.Writer, result audit.Result) {
	e := result.Evidence
	tasks, others := splitFindings(result.Findings)
	grantsLine(w, e)
	switch {
	case e.Path != "":
		whoCanTouch(w, result)
	case e.Holder != "":
		fmt.Fprintln(w, bold("What can "+term.Clean(e.Holder)+" reach?"))
		accessMap(w, e, "Directly", direct(result.Access), shownHolders)
		if len(result.Access) == 0 {
			fmt.Fprintln(w, "  No path that this review saw.")
		}
	default:
		whatToDo(w, result, tasks)
		wholeMap(w, result)
	}
	routesText(w, result)
	if e.Path+e.Holder != "" {
		fmt.Fprintln(w)
		whatToDo(w, result, tasks)
	}
	if len(others) > 0 {
		fmt.Fprintf(w, "\n%s\n", bold("Other findings"))
		findingGroups(w, others)
	}
	fmt.Fprintln(w)
	auditEvidence(w, e)
}

func whatToDo(w io.Writer, result audit.Result, tasks []findingGroup) {
	switch {
	case len(result.Findings) == 0:
		fmt.Fprintln(w, good("No findings."))
	case len(tasks) == 0:
		fmt.Fprintln(w, good("Nothing to do."))
	default:
		fmt.Fprintln(w, bold("What to do, worst first"))
	}
	fmt.Fprintln(w, AuditSummary(result))
	findingGroups(w, tasks)
}

func auditEvidence(w io.Writer, e audit.Evidence) {
	fmt.Fprintln(w, bold("Evidence"))
	for _, f := range evidence(e) {
		fmt.Fprintf(w, "  %s  %s\n", dim(fmt.Sprintf("%-13s", f.Label)), f.Value)
	}
}

// findingGroup is the findings of one code, severity and standing.
type findingGroup = []*audit.Finding

// splitFindings gives the first few open groups, and the others with the accepted ones last.
func splitFindings(findings []audit.Finding) (tasks, others []findingGroup) {
	type key struct {
		code, baseline, suppression string
		severity                    policy.Severity
	}
	var accepted []findingGroup
	for _, group := range groupBy(pointers(findings), func(f *audit.Finding) key {
		return key{f.Code, f.BaselineState, suppressionNote(f), f.Severity}
	}) {
		switch first := group[0]; {
		case !first.Open():
			accepted = append(accepted, group)
		case len(tasks) < shownTasks:
			tasks = append(tasks, group)
		default:
			others = append(others, group)
		}
	}
	return tasks, append(others, accepted...)
}

func findingGroups(w io.Writer, groups []findingGroup) {
	for _, group := range groups {
		groupHeading(w, group)
		fixes := groupBy(group, func(f *audit.Finding) string { return f.Fix })
		for _, same := range fixes[:min(len(fixes), shownFixes)] {
			firstMessages(w, same[0].Code, same, func(f *audit.Finding) string { return f.Message }, whereabouts)
			fmt.Fprintln(w, "  Fix:", term.Clean(same[0].Fix))
		}
		if more := len(fixes) - shownFixes; more > 0 {
			fmt.Fprintf(w, "  and %d more, each with a fix of its own; --json has them all\n", more)
		}
	}
}

func groupHeading(w io.Writer, group findingGroup) {
	first := group[0]
	style := bold
	switch {
	case !first.Open():
		style = dim
	case first.Severity == policy.Error:
		style = bad
	case first.Severity == policy.Warning:
		style = warn
	}
	heading := term.Clean(string(first.Severity) + ": " + first.Code)
	if len(group) > 1 {
		heading += fmt.Sprintf(" (%d)", len(group))
	}
	heading += baselineMarks[first.BaselineState]
	fmt.Fprintf(w, "\n%s\n", style(heading))
	note := suppressionNote(first)
	if note != "" {
		fmt.Fprintf(w, "  %s\n", note)
	}
}

// whereabouts follows a message with what it does not say: the line of a fault, or whom and which path it is about.
func whereabouts(same []*audit.Finding) string {
	if same[0].Code == "config.invalid" && same[0].Location != nil {
		return dim(fmt.Sprintf(" (line %d)", same[0].Location.Line))
	}
	names := affected(same)
	if len(names) == 1 && strings.Contains(same[0].Message, names[0]) {
		return ""
	}
	return "\n    " + dim(firstNames(names))
}

// affected names the subjects of findings and of their parts, each once.
func affected(findings []*audit.Finding) (names []string) {
	seen := map[string]bool{}
	for _, whole := range findings {
		for f := range audit.Singles([]audit.Finding{*whole}) {
			name := subjectLabel(f.Subject)
			if f.Path != "/" && !strings.Contains(f.Message, f.Path) {
				name += " at " + term.Clean(f.Path)
			}
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return names
}

func firstNames(names []string) string { return term.Some(names, shownCards) }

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
