package control

import (
	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/flows"
)

// hasSession reports whether a task is a run in a child session.
func hasSession(task flows.Task) bool {
	return (task.Runtime == "subagent" || task.Runtime == "acp") && task.ChildSessionKey != ""
}

// backing finds the real task, of the same owner and run, that a managed flow's child stands for.
func (t *tx) backing(child flows.Task) ([]flows.Task, error) {
	var detail struct {
		TaskID string `json:"taskId"`
	}
	if !hasSession(child) || json.Unmarshal(child.Detail, &detail) != nil || detail.TaskID == child.TaskID {
		return nil, nil
	}
	return t.tasks("task_id = ? AND runtime = ? AND owner_key = ? AND child_session_key = ? AND run_id = ?",
		detail.TaskID, child.Runtime, child.OwnerKey, child.ChildSessionKey, child.RunID)
}

// verifyBacking refuses a child that names a session which no task of its owner runs.
// A running Gateway knows better than the rows, and makes that check itself when asked to cancel.
func (t *tx) verifyBacking(f *flows.Flow, child flows.Task) error {
	if f.SyncMode != flows.Managed || !hasSession(child) {
		return nil
	}
	if backing, err := t.backing(child); err != nil || len(backing) > 0 {
		return err
	}
	if alone, err := t.mayWrite(ownTask, child.TaskID); err != nil || !alone {
		return err
	}
	return refuse(codeUnverified, f, "no task of this owner backs the run of child %s, so nothing was cancelled. "+
		"If that run is over, record it first: %s",
		child.TaskID, t.state.Shell().Remit("tasks end", child.TaskID, "--status", "cancelled"))
}
