package render

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/internal/runs/restore"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
)

// shownOfEach bounds the paths that are shown for one action or one reason.
const shownOfEach = 10

// RestorePlan writes all that the undo of a run would do, and what it would leave.
func RestorePlan(w io.Writer, plan *restore.Plan) {
	title := phrase("Undo of run", plan.ID, "from", plan.StartedAt.Local().Format(time.DateTime))
	if plan.Workspace != "" {
		title += ", in " + plan.Workspace
	}
	fmt.Fprintln(w, bold(term.Clean(title)))
	if plan.Resumed {
		cleanLine(w, "  This finishes %s, which was interrupted.", plan.UndoRunID)
	}
	var table rows
	for _, steps := range groupBy(plan.Restored, func(step restore.Step) restore.Action { return step.Action }) {
		for _, step := range steps[:min(len(steps), shownOfEach)] {
			what := fileName(step.Path)
			if step.From != "" {
				what = fileName(step.From) + " back to " + what
			}
			table.add(string(step.Action), what)
		}
		table.addMore(string(steps[0].Action), len(steps))
	}
	table.addLeft(plan.Left)
	table.write(w, "  ")
	fmt.Fprintln(w)
}

func (r *rows) addLeft(all []restore.Left) {
	for _, alike := range groupBy(all, func(left restore.Left) restore.Reason { return left.Reason }) {
		for _, left := range alike[:min(len(alike), shownOfEach)] {
			why := left.Message
			if len(left.Runs) > 0 {
				why += " (" + strings.Join(left.Runs, ", ") + ")"
			}
			*r = append(*r, []string{warn("leave"), term.Clean(fileName(left.Path) + ": " + why)})
		}
		r.addMore(warn("leave"), len(alike))
	}
}

func (r *rows) addMore(label string, all int) {
	if all > shownOfEach {
		*r = append(*r, []string{label, dim(fmt.Sprintf("and %d more; --json has them all", all-shownOfEach))})
	}
}

// fileName quotes a name that would not be shown as it is.
func fileName(name string) string {
	if term.Clean(name) != name || strings.TrimSpace(name) != name {
		return strconv.Quote(name)
	}
	return name
}

// Restored writes how the undo of a run has ended. shown has what its plan left, and is nil if none was written.
func Restored(w io.Writer, sh shell.Shell, plan *restore.Plan, shown []restore.Left) {
	if refusal := plan.Refusal; refusal != nil {
		cleanLine(w, "Nothing was undone: %s. %s", refusal.Message, refusal.Fix)
		return
	}
	isShown := func(a, b restore.Left) bool { return a.Path == b.Path && a.Message == b.Message }
	if !slices.EqualFunc(plan.Left, shown, isShown) {
		var table rows
		table.addLeft(plan.Left)
		table.write(w, "  ")
	}
	done := "to undo"
	if !plan.Pending() {
		done = "undone"
	}
	fmt.Fprintf(w, "%d %s, %d already as before, %d left\n", len(plan.Restored), done, plan.Already, len(plan.Left))
	for _, doubt := range plan.Uncertain {
		cleanLine(w, "The run's record is uncertain: %s.", doubt)
	}
	if slices.ContainsFunc(plan.Left, func(left restore.Left) bool { return left.Reason == restore.Uncertain }) {
		fmt.Fprintln(w, "To undo what is uncertain too, add --include-uncertain.")
	}
	if len(plan.History) > 0 {
		fmt.Fprintln(w, "Git's history is left as it is. To take that back too:")
	}
	for _, line := range plan.History {
		cleanLine(w, "  %s", line)
	}
	if plan.Applied && len(plan.Restored) > 0 {
		fmt.Fprintln(w, "To take this undo back:", sh.Remit("runs undo", plan.UndoRunID, "--yes"))
	}
}
