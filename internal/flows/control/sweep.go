package control

import (
	"errors"
	"slices"
	"time"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
)

const (
	lostKeptFor   = 24 * time.Hour
	bindingsTable = "execution_owner_lifecycle_bindings"
)

// sweep is one maintenance pass: shown, or applied.
type sweep struct {
	flows              flows.Plan
	expired, unstamped []flows.Task
}

func planSweep(registry *flows.Registry, now int64) sweep {
	plan := sweep{flows: registry.PlanMaintenance(now)}
	for _, task := range registry.Tasks {
		switch {
		case task.Active():
		case now >= cleanupTime(task):
			plan.expired = append(plan.expired, task)
		case task.CleanupAfter == nil:
			plan.unstamped = append(plan.unstamped, task)
		}
	}
	return plan
}

// cleanupTime is when a task that has ended is deleted.
func cleanupTime(task flows.Task) int64 {
	at := *task.EndedAt + keptFor.Milliseconds()
	if task.CleanupAfter != nil {
		at = *task.CleanupAfter
	}
	if task.Status == flows.Lost {
		return min(at, *task.EndedAt+lostKeptFor.Milliseconds())
	}
	return at
}

func (s sweep) size() int { return len(s.flows) + len(s.expired) + len(s.unstamped) }

func (s sweep) counts() Counts {
	counts := Counts{TaskFlows: s.flows.Counts()}
	counts.Tasks.Pruned, counts.Tasks.CleanupStamped = len(s.expired), len(s.unstamped)
	return counts
}

// allowed leaves out of a sweep what a running Gateway holds.
func (t *tx) allowed(whole sweep) (_ sweep, failure error) {
	held := func(kind, id string) bool {
		if failure != nil {
			return true
		}
		var may bool
		may, failure = t.mayWrite(kind, id)
		return !may
	}
	heldTask := func(task flows.Task) bool { return held(ownTask, task.TaskID) }
	part := sweep{
		flows: slices.DeleteFunc(slices.Clone(whole.flows), func(step flows.Step) bool {
			return step.Action != flows.ActionFinishCancel && held(ownFlow, step.Flow.FlowID)
		}),
		expired:   slices.DeleteFunc(slices.Clone(whole.expired), heldTask),
		unstamped: slices.DeleteFunc(slices.Clone(whole.unstamped), heldTask),
	}
	return part, failure
}

func (t *tx) sweep(plan sweep) error {
	bindings, err := sqlite.Columns(t.ctx, t.conn, bindingsTable)
	unbind := func(kind, id string) error {
		if len(bindings) == 0 {
			return nil
		}
		return t.exec("DELETE FROM "+bindingsTable+" WHERE owner_kind = ? AND owner_id = ?", kind, id)
	}
	for _, step := range plan.flows {
		switch flow := step.Flow; step.Action {
		case flows.ActionRepairTime:
			flow.UpdatedAt = *flow.EndedAt
			err = t.saveFlow(&flow)
		case flows.ActionFinishCancel:
			_, err = t.finishCancel(&flow)
		case flows.ActionPrune:
			err = errors.Join(t.exec("DELETE FROM flow_runs WHERE flow_id = ?", flow.FlowID), unbind("flow", flow.FlowID))
		}
		if err != nil {
			return err
		}
	}
	for _, task := range plan.expired {
		// Its delivery state goes with it, by the foreign key.
		if err := errors.Join(t.exec("DELETE FROM task_runs WHERE task_id = ?", task.TaskID),
			unbind("task", task.TaskID)); err != nil {
			return err
		}
	}
	for _, task := range plan.unstamped {
		if err := t.exec("UPDATE task_runs SET cleanup_after = ? WHERE task_id = ?", cleanupTime(task),
			task.TaskID); err != nil {
			return err
		}
	}
	return t.dropStaleMarks()
}
