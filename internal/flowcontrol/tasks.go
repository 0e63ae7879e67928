package flowcontrol

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/taskflow"
)

// keptFor is how long OpenClaw keeps a task after its end.
const keptFor = 7 * 24 * time.Hour

// NewTask describes a child task, which the controller itself runs.
type NewTask struct {
	Target
	Task   string `json:"task"`
	Label  string `json:"label"`
	Status string `json:"status"`
}

// AddTask links a child to a flow, with the flow's owner and origin. It raises the revision,
// so that of two controllers only one starts a step.
func (s Store) AddTask(ctx context.Context, in NewTask) (Result, error) {
	in.Status = cmp.Or(in.Status, taskflow.Queued)
	var c checks
	c.target(&in.Target)
	c.required("task text", &in.Task, maxTextBytes)
	c.text("label", &in.Label, maxNameBytes)
	c.oneOf("status", in.Status, taskflow.Queued, taskflow.Running)
	if err := c.err(); err != nil {
		return Result{}, err
	}
	return s.change(ctx, func(t *tx, done *Result) (err error) {
		if done.Flow, err = t.controlled(in.Target); err != nil {
			return err
		}
		if done.Task, err = t.insertTask(done.Flow, in); err != nil {
			return err
		}
		t.touch(done.Flow)
		return t.saveFlow(done.Flow)
	})
}

// insertTask makes a cli task with no run id, source id, child session or execution owner. With
// any of those a Gateway looks for the run in its own memory, and ends the task on not finding it.
func (t *tx) insertTask(f *taskflow.Flow, in NewTask) (*taskflow.Task, error) {
	task := &taskflow.Task{
		TaskID: uuid.NewString(), Runtime: "cli", RequesterSessionKey: f.OwnerKey, OwnerKey: f.OwnerKey, ScopeKind: "session",
		ParentFlowID: f.FlowID, AgentID: openclaw.SessionAgent(f.OwnerKey), Label: in.Label, Task: in.Task, Status: in.Status,
		DeliveryStatus: "not_applicable", NotifyPolicy: "silent", CreatedAt: t.now, LastEventAt: new(t.now),
	}
	if task.Status == taskflow.Running {
		task.StartedAt = new(t.now)
	}
	err := t.exec(`INSERT INTO task_runs (task_id, runtime, requester_session_key, owner_key, scope_kind, parent_flow_id, agent_id, label,
		task, status, delivery_status, notify_policy, created_at, started_at, last_event_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		task.TaskID, task.Runtime, task.RequesterSessionKey, task.OwnerKey, task.ScopeKind, task.ParentFlowID, orNull(task.AgentID), orNull(task.Label),
		task.Task, task.Status, task.DeliveryStatus, task.NotifyPolicy, task.CreatedAt, task.StartedAt, task.LastEventAt)
	if err == nil && f.RequesterOrigin != nil {
		err = t.exec("INSERT INTO task_delivery_state (task_id, requester_origin_json) VALUES (?, ?)", task.TaskID, string(f.RequesterOrigin))
	}
	if err != nil {
		return nil, err
	}
	return task, t.mark(ownTask, task.TaskID)
}

// Report is what a task's runner tells of it. All but TaskID and Summary are for [Store.End].
type Report struct {
	TaskID  string  `json:"taskId"`
	Summary *string `json:"summary"`
	Status  string  `json:"status"`
	Outcome string  `json:"outcome"`
	Error   string  `json:"error"`
}

// Progress records that a task is alive, and starts one that is queued.
func (s Store) Progress(ctx context.Context, in Report) (Result, error) {
	return s.report(ctx, &checks{}, &in, func(t *tx, task *taskflow.Task) {
		task.Status, task.LastEventAt = taskflow.Running, new(t.eventTime(task))
		task.StartedAt = cmp.Or(task.StartedAt, task.LastEventAt)
		replace(&task.ProgressSummary, in.Summary)
	})
}

// End records how a task ended.
func (s Store) End(ctx context.Context, in Report) (Result, error) {
	var c checks
	c.oneOf("status", in.Status, taskflow.Succeeded, taskflow.Failed, taskflow.TimedOut, taskflow.Cancelled)
	c.oneOf("outcome", cmp.Or(in.Outcome, taskflow.Succeeded), taskflow.Succeeded, taskflow.Blocked)
	if in.Outcome != "" && in.Status != taskflow.Succeeded {
		c.add("only a task that succeeded has an outcome")
	}
	c.text("error", &in.Error, maxTextBytes)
	return s.report(ctx, &c, &in, func(t *tx, task *taskflow.Task) {
		t.endTask(task, in.Status, in.Error)
		task.TerminalOutcome = in.Outcome
		if in.Summary != nil && *in.Summary != "" {
			task.TerminalSummary = in.Summary
		}
	})
}

func (s Store) report(ctx context.Context, c *checks, in *Report, apply func(*tx, *taskflow.Task)) (Result, error) {
	c.required("task id", &in.TaskID, maxNameBytes)
	c.text("summary", in.Summary, maxTextBytes)
	if err := c.err(); err != nil {
		return Result{}, err
	}
	return s.change(ctx, func(t *tx, done *Result) (err error) {
		if done.Task, done.Flow, err = t.activeTask(in.TaskID); err != nil {
			return err
		}
		apply(t, done.Task)
		if err := t.saveTask(done.Task); err != nil || done.Flow == nil {
			return err
		}
		if done.Flow.SyncMode == taskflow.Mirrored {
			return t.mirror(done.Flow, done.Task)
		}
		if done.Flow.CancelRequestedAt != nil {
			_, err = t.finishCancel(done.Flow)
		}
		return err
	})
}

func (t *tx) activeTask(id string) (*taskflow.Task, *taskflow.Flow, error) {
	found, err := t.tasks("task_id = ?", id)
	if err != nil {
		return nil, nil, err
	}
	if len(found) == 0 {
		return nil, nil, refuse(codeNotFound, nil, "there is no task %.200q", id)
	}
	task := &found[0]
	if err := t.withinAgent(task.OwnerKey); err != nil {
		return nil, nil, err
	}
	flow, err := t.flowOf(task)
	if err != nil {
		return nil, nil, err
	}
	if !task.Active() {
		return nil, nil, refuse(codeTerminal, flow, "task %s has ended as %s, and stays so", id, task.Status)
	}
	return task, flow, t.needWrite(ownTask, id, flow)
}

// eventTime is now, unless the clock is behind the task's own times.
func (t *tx) eventTime(task *taskflow.Task) int64 {
	return max(t.now, *cmp.Or(task.LastEventAt, task.StartedAt, &task.CreatedAt))
}

func (t *tx) endTask(task *taskflow.Task, status, failure string) {
	at := t.eventTime(task)
	task.Status, task.Error = status, failure
	task.LastEventAt, task.EndedAt, task.CleanupAfter = &at, &at, new(at+keptFor.Milliseconds())
}
