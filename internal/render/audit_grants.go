package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/term"
)

const (
	shownExcepted  = 10 // of those that the operator has named
	shownProtected = 3
)

// exceptions words what an entry does not give, after a space. It is empty if the entry gives all.
func exceptions(except []string, known audit.Protected) string {
	named, protected := known.Split(except)
	if len(protected) <= shownProtected {
		named, protected = append(named, protected...), nil
	}
	if more := len(named) - shownExcepted; more > 0 {
		named = append(named[:shownExcepted], term.Count(more, "more path"))
	}
	if protected != nil {
		named = append(named, term.Count(len(protected), "protected path"))
	}
	if named == nil {
		return ""
	}
	last := len(named) - 1
	if last == 0 {
		return " except " + term.Clean(named[0])
	}
	return " except " + term.Clean(strings.Join(named[:last], ", ")+" and "+named[last])
}

// exceptionsAsked leaves out what lies beside the path that a review is about.
func exceptionsAsked(a *audit.Access, e audit.Evidence) string {
	if e.Path == "" {
		return exceptions(a.Except, e.Protected())
	}
	return exceptions(graph.ExceptedIn(a.Except, e.Path), e.Protected())
}

// pathLabel words all that an entry of a comparison stands for.
func pathLabel(a audit.Access, protected audit.Protected) string {
	if named, _ := protected.Split(append([]string{a.Path}, a.Also...)); named == nil && len(a.Also) > 0 {
		return term.Count(len(a.Also)+1, "protected path")
	}
	label := term.Clean(a.Path) + exceptions(a.Except, protected)
	if len(a.Also) > 0 {
		label += fmt.Sprintf(" and %s with it", term.Count(len(a.Also), "more path"))
	}
	return label
}

// grantsStanding says in a sentence whether a review counts the grants. It is empty if there is no file.
func grantsStanding(e audit.Evidence) string {
	use := e.Grants
	var sentence string
	switch {
	case use == nil:
		return ""
	case use.Assumed:
		sentence = "Grants are counted on the assumption that the plugin enforces them: " + use.Reason + "."
	case use.Counted && use.Reason != "":
		sentence = "Grants are counted as configured, since a confined agent cannot run without the plugin: " +
			use.Reason + "."
	case use.Counted:
		sentence = "Grants are counted: the plugin enforces them."
	default:
		return term.Clean("Grants are not counted" + butByKernel(e.Confined) + ": " + use.Reason + ".")
	}
	if len(use.InDoubt) > 0 {
		sentence += " A mistake in the file keeps them from counting for " + firstNames(use.InDoubt) + "."
	}
	return term.Clean(sentence)
}

func butByKernel(confined []audit.Confined) string {
	var ids []string
	for _, one := range confined {
		ids = append(ids, one.Agent)
	}
	if ids == nil {
		return ""
	}
	return ", except for the commands and file tools of " + firstNames(ids) + ", which the kernel holds"
}

func grantsLine(w io.Writer, e audit.Evidence) {
	if e.Grants != nil {
		fmt.Fprintf(w, "%s\n\n", grantsStanding(e))
	}
}
