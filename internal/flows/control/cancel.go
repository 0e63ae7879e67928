package control

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/flows"
)

const (
	cancelReason = "Its flow was cancelled."
	// cancelRounds bounds the race with a controller inside the Gateway that keeps adding children.
	cancelRounds = 8
)

// Cancel stores the intent, stops the flow's children, and ends the flow once none is pending.
// The lookup is a flow id or an owner key. Whatever stops it midway, the intent stays, and
// another Cancel or [Store.Maintain] goes on from there.
func (s Store) Cancel(ctx context.Context, lookup string, expectedRevision *int64) (Result, error) {
	var c checks
	c.required("flow id or owner key", &lookup, maxNameBytes)
	if c.err() != nil {
		return Result{}, c.err()
	}
	requested, err := s.change(ctx, func(t *tx, done *Result) (err error) {
		done.Flow, err = t.lookUp(lookup)
		if err != nil {
			return err
		}
		return t.requestCancel(done.Flow, expectedRevision)
	})
	if !requested.Applied {
		return requested, err
	}
	return s.settle(ctx, requested.Flow.FlowID)
}

// lookUp takes an owner key for its newest flow that has not ended, else its newest.
func (t *tx) lookUp(lookup string) (*flows.Flow, error) {
	owned, _, err := flows.ReadFlows(
		t.ctx, t.conn, "owner_key = ?1 AND NOT EXISTS (SELECT 1 FROM flow_runs WHERE flow_id = ?1)", lookup,
	)
	if err != nil {
		return nil, err
	}
	if len(owned) > 0 {
		lookup = owned[max(0, slices.IndexFunc(owned, func(f flows.Flow) bool { return !f.Terminal() }))].FlowID
	}
	return t.flow(lookup)
}

func (t *tx) requestCancel(f *flows.Flow, expectedRevision *int64) error {
	pending, err := t.pendingChildren(f.FlowID)
	switch {
	case err != nil:
		return err
	case expectedRevision != nil && *expectedRevision != f.Revision:
		return refuseStale(f, *expectedRevision)
	case f.Status == flows.Cancelled && len(pending) > 0: // a kill that is not confirmed yet
		return nil
	case f.Terminal():
		return refuseEnded(f)
	}
	for _, child := range pending {
		if err := t.verifyBacking(f, child); err != nil {
			return err
		}
	}
	if err := t.mark(begunCancel, f.FlowID); err != nil || f.CancelRequestedAt != nil {
		return err
	}
	t.touch(f)
	f.CancelRequestedAt = new(f.UpdatedAt)
	return t.saveFlow(f)
}

// settle takes a flow whose intent is stored to its end.
func (s Store) settle(ctx context.Context, flowID string) (Result, error) {
	stopper := &stopper{location: s.Location, stopped: map[string]bool{}}
	defer stopper.close()
	for round, progress := 1, true; ; round++ {
		var pending []flows.Task
		done, err := s.change(ctx, func(t *tx, done *Result) (err error) {
			done.Flow, pending, err = t.cancelChildren(flowID, stopper.stopped)
			return err
		})
		switch {
		case !done.Applied || len(pending) == 0 && done.Flow.Status == flows.Cancelled:
			return done, err
		case len(pending) == 0:
			return Result{Code: codeTerminal, Current: done.Flow, Message: refuseEnded(done.Flow).Error()}, nil
		case !progress || round > cancelRounds:
			return Result{Code: codeChildrenActive, Current: done.Flow, Message: fmt.Sprintf(
				"the cancel is stored, but %s not stopped (%s). Cancel again, or run %s",
				tasksHave(pending), stopper.why(pending[0]), s.State.Shell().Remit("tasks maintenance --apply"))}, nil
		}
		progress = stopper.stop(ctx, pending)
	}
}

func tasksHave(tasks []flows.Task) string {
	if len(tasks) == 1 {
		return "task " + tasks[0].TaskID + " has"
	}
	return fmt.Sprintf("task %s and %d more have", tasks[0].TaskID, len(tasks)-1)
}

// cancelChildren ends the children that no Gateway is running, then the flow if no other is pending.
func (t *tx) cancelChildren(flowID string, stopped map[string]bool) (*flows.Flow, []flows.Task, error) {
	children, err := t.pendingChildren(flowID)
	if err != nil {
		return nil, nil, err
	}
	for _, child := range children {
		may, err := t.mayWrite(ownTask, child.TaskID)
		if err == nil && (may || stopped[child.TaskID]) {
			err = t.cancelRun(child)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	flow, err := t.flow(flowID)
	if err != nil {
		return nil, nil, err
	}
	pending, err := t.finishCancel(flow)
	return flow, pending, err
}

// cancelRun ends a child, and the task that backs it if it stands for another one's run.
func (t *tx) cancelRun(child flows.Task) error {
	backing, err := t.backing(child)
	if err != nil {
		return err
	}
	for _, task := range append(backing, child) {
		if !task.Pending() {
			continue
		}
		t.endTask(&task, flows.Cancelled, cancelReason)
		flow, err := t.flowOf(&task)
		if err == nil && flow != nil && flow.SyncMode == flows.Mirrored {
			err = t.mirror(flow, &task)
		}
		if err := errors.Join(err, t.saveTask(&task)); err != nil {
			return err
		}
	}
	return nil
}

// finishCancel ends the flow as cancelled, unless it has ended or has these pending children.
func (t *tx) finishCancel(f *flows.Flow) ([]flows.Task, error) {
	pending, err := t.pendingChildren(f.FlowID)
	if err != nil || len(pending) > 0 {
		return pending, err
	}
	if err := t.unmark(begunCancel, f.FlowID); err != nil || f.Terminal() {
		return nil, err
	}
	release(f, flows.Cancelled)
	t.touch(f)
	if f.CancelRequestedAt != nil {
		f.UpdatedAt = max(f.UpdatedAt, *f.CancelRequestedAt)
	}
	f.EndedAt = new(f.UpdatedAt)
	return nil, t.saveFlow(f)
}
