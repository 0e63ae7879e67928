package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/term"
)

type flowStep struct {
	name  string
	tasks []flows.Task
}

// flowSteps gives the steps in the order in which they began, and the current one's index or -1. OpenClaw
// stores only the current step's name, so a step is the tasks that follow each other under one label.
func flowSteps(f flows.FlowView) (steps []flowStep, current int) {
	current = -1
	for _, task := range slices.Backward(f.Tasks) {
		if name := cmp.Or(task.Label, task.Task); len(steps) == 0 || steps[len(steps)-1].name != name {
			steps = append(steps, flowStep{name: name})
		}
		last := &steps[len(steps)-1]
		last.tasks = append(last.tasks, task)
		if last.name == f.CurrentStep {
			current = len(steps) - 1
		}
	}
	if current < 0 && f.CurrentStep != "" {
		current, steps = len(steps), append(steps, flowStep{name: f.CurrentStep})
	}
	return steps, current
}

// Flow draws a flow with its steps and their tasks.
func Flow(w io.Writer, f flows.FlowView, missesTask bool) {
	fmt.Fprintln(w, bold(term.Brief(f.Goal, 200)))
	blockedOn := f.BlockedTaskID
	if missesTask {
		blockedOn += " (missing)"
	}
	namedValues(w, "flow", f.FlowID, "status", f.Status, "mode", f.SyncMode, "revision", strconv.FormatInt(f.Revision, 10),
		"owner", f.OwnerKey, "controller", f.ControllerID, "step", f.CurrentStep, "state", string(f.StateJSON),
		"waits for", unlessNull(string(f.WaitJSON)), "blocked on", blockedOn, "blocked by", f.BlockedSummary,
		"created", stamp(&f.CreatedAt), "updated", stamp(&f.UpdatedAt), "cancel asked", stamp(f.CancelRequestedAt),
		"ended", stamp(f.EndedAt))

	steps, current := flowSteps(f)
	fmt.Fprintf(w, "\n%s, %d active\n", term.Count(len(f.Tasks), "task"), f.TaskSummary.Active)
	for i, step := range steps {
		branch, trunk := branches(i, len(steps))
		mark := ""
		if i == current {
			mark = "  ← " + flowStatus(f.Flow)
		}
		fmt.Fprintln(w, branch+bold(term.Brief(step.name, 60))+mark)
		for j, task := range step.tasks {
			twig, _ := branches(j, len(step.tasks))
			line := trunk + twig + graded(task.ShownStatus()) + "  " + dim(term.Clean(task.TaskID))
			if news := taskNews(task); news != "" {
				line += "  " + term.Brief(news, 80)
			}
			fmt.Fprintln(w, line)
		}
	}
}

func branches(at, count int) (branch, trunk string) {
	if at == count-1 {
		return "└─ ", "   "
	}
	return "├─ ", "│  "
}

func unlessNull(value string) string {
	if value == "null" {
		return ""
	}
	return value
}
