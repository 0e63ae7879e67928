package render

import (
	"fmt"
	"io"

	"github.com/remit/remit/internal/demo"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
)

// Demo walks through what remit made of the example.
func Demo(w io.Writer, result demo.Result, kept bool) {
	fmt.Fprintln(w, "This is an example installation with a legacy board. Its containers are examples too,")
	fmt.Fprintln(w, "served by a stand-in for the engine. Everything else is remit's real work.")
	fmt.Fprintf(w, "\n%s\n\n", bold("1. remit doctor --fix"))
	Doctor(w, shell.Shell{}, result.Doctor)
	fmt.Fprintf(w, "\n%s\n\n", bold("2. remit check"))
	verdicts(w, shell.Shell{}, result.Decisions, offerToApply)
	fmt.Fprintf(w, "\n%s\n", bold("3. remit audit --holder agent:desk --path projects/docs"))
	routesText(w, result.Review)
	tasks, _ := splitFindings(result.Review.Findings)
	findingGroups(w, tasks)
	fmt.Fprintf(w, "\nWith that one change, agent desk has %s to the folder.\n",
		term.Count(len(result.Cured.Access), "route"))
	if kept {
		fmt.Fprintln(w, "\nThe example is kept. Its state directory is", term.Clean(result.StateDir))
	} else {
		fmt.Fprintln(w, "\nThe example is removed now; --keep DIR keeps one.")
	}
	fmt.Fprintf(w, "\n%s\n", bold("On your own installation:"))
	rows{
		{"remit doctor", "see what an upgrade would move"},
		{"remit doctor --fix", "move it, after a backup"},
		{"remit check", "judge every ready card"},
		{"remit check --all-agents --apply", "make the agents fit for confined work"},
		{"remit audit", "see who can reach what"},
		{"remit serve", "see the board in a browser (remit demo --serve shows an example)"},
	}.write(w, "  ")
}
