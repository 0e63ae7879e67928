package control

import (
	"cmp"
	"strings"

	"github.com/remit/remit/internal/flows"
)

// mirror overwrites a mirrored flow from its task. The cancel intent is kept.
func (t *tx) mirror(f *flows.Flow, task *flows.Task) error {
	if f.Terminal() {
		return nil
	}
	release(f, task.Status)
	f.NotifyPolicy = task.NotifyPolicy
	f.Goal = cmp.Or(strings.TrimSpace(task.Label), strings.TrimSpace(task.Task), f.Goal)
	switch {
	case task.Status == flows.TimedOut:
		f.Status = flows.Failed
	case task.Status == flows.Succeeded && task.TerminalOutcome == flows.Blocked:
		f.Status, f.BlockedTaskID = flows.Blocked, task.TaskID
		replace(&f.BlockedSummary, task.TerminalSummary)
		f.BlockedSummary = cmp.Or(strings.TrimSpace(f.BlockedSummary), strings.TrimSpace(task.ProgressSummary))
	}
	f.UpdatedAt, f.EndedAt = *cmp.Or(task.LastEventAt, &f.CreatedAt), nil
	if !task.Active() {
		f.UpdatedAt, f.EndedAt = *task.EndedAt, task.EndedAt
	}
	return t.saveFlow(f)
}
