package control

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/ident"
)

// keptFor is how long OpenClaw keeps a task after its end.
const keptFor = 7 * 24 * time.Hour

// NewTask describes a child task, which the controller itself runs.
type NewTask struct {
	Target
	Task   string `json:"task" required:"yes" help:"what the task is to do"`
	Label  string `json:"label" help:"a short name"`
	Status string `json:"status" enum:"queued running" help:"the status, queued unless given"`
}

// AddTask links a child to a flow, with the flow's owner and origin. It raises the revision,
// so that of two controllers only one starts a step.
func (s Store) AddTask(ctx context.Context, in NewTask) (Result, error) {
	in.Status = cmp.Or(in.Status, flows.Queued)
	var c checks
	c.target(&in.Target)
	c.required("task text", &in.Task, maxTextBytes)
	c.text("label", &in.Label, maxNameBytes)
	c.oneOf("status", in.Status, flows.Queued, flows.Running)
	if err := c.err(); err != nil {
		return Result{}, err
	}
	return s.change(ctx, func(t *tx, done *Result) (err error) {
		done.Flow, err = t.controlled(in.Target)
		if err != nil {
			return err
		}
		done.Task, err = t.insertTask(done.Flow, in)
		if err != nil {
			return err
		}
		t.touch(done.Flow)
		return t.saveFlow(done.Flow)
	})
}

// insertTask makes a cli task with no run id, source id, child session or execution owner. With
// any of those a Gateway looks for the run in its own memory, and ends the task on not finding it.
func (t *tx) insertTask(f *flows.Flow, in NewTask) (*flows.Task, error) {
	task := &flows.Task{
		TaskID: uuid.NewString(), Runtime: "cli", RequesterSessionKey: f.OwnerKey, OwnerKey: f.OwnerKey, ScopeKind: "session",
		ParentFlowID: f.FlowID, AgentID: ident.SessionAgent(f.OwnerKey), Label: in.Label, Task: in.Task, Status: in.Status,
		DeliveryStatus: "not_applicable", NotifyPolicy: "silent", CreatedAt: t.now, LastEventAt: new(t.now),
	}
	if task.Status == flows.Running {
		task.StartedAt = new(t.now)
	}
	if err := t.insert(flows.TaskRows, task); err != nil {
		return nil, err
	}
	if f.RequesterOrigin != nil {
		if err := t.exec("INSERT INTO task_delivery_state (task_id, requester_origin_json) VALUES (?, ?)", task.TaskID,
			string(f.RequesterOrigin)); err != nil {
			return nil, err
		}
	}
	return task, t.mark(ownTask, task.TaskID)
}

// Report is what a task's runner tells of it. All but TaskID and Summary are for [Store.End].
type Report struct {
	TaskID  string  `json:"taskId" required:"yes" help:"the id of a task"`
	Summary *string `json:"summary" help:"what the task has done"`
	Status  string  `json:"status" required:"yes" enum:"succeeded failed timed_out cancelled" help:"how the task ended"`
	Outcome string  `json:"outcome" enum:"succeeded blocked" help:"whether a task that succeeded reached its goal"`
	Error   string  `json:"error" help:"what went wrong"`
}

// Progress records that a task is alive, and starts one that is queued.
func (s Store) Progress(ctx context.Context, in Report) (Result, error) {
	return s.report(ctx, &checks{}, &in, func(t *tx, task *flows.Task) {
		task.Status, task.LastEventAt = flows.Running, new(t.eventTime(task))
		task.StartedAt = cmp.Or(task.StartedAt, task.LastEventAt)
		replace(&task.ProgressSummary, in.Summary)
	})
}

// End records how a task ended.
func (s Store) End(ctx context.Context, in Report) (Result, error) {
	var c checks
	c.oneOf("status", in.Status, flows.Succeeded, flows.Failed, flows.TimedOut, flows.Cancelled)
	c.oneOf("outcome", cmp.Or(in.Outcome, flows.Succeeded), flows.Succeeded, flows.Blocked)
	if in.Outcome != "" && in.Status != flows.Succeeded {
		c.add("only a task that succeeded has an outcome")
	}
	c.text("error", &in.Error, maxTextBytes)
	return s.report(ctx, &c, &in, func(t *tx, task *flows.Task) {
		t.endTask(task, in.Status, in.Error)
		task.TerminalOutcome = in.Outcome
		if in.Summary != nil && *in.Summary != "" {
			task.TerminalSummary = in.Summary
		}
	})
}

func (s Store) report(ctx context.Context, c *checks, in *Report, apply func(*tx, *flows.Task)) (Result, error) {
	c.required("task id", &in.TaskID, maxNameBytes)
	c.text("summary", in.Summary, maxTextBytes)
	if err := c.err(); err != nil {
		return Result{}, err
	}
	return s.change(ctx, func(t *tx, done *Result) (err error) {
		done.Task, done.Flow, err = t.activeTask(in.TaskID)
		if err != nil {
			return err
		}
		apply(t, done.Task)
		if err := t.saveTask(done.Task); err != nil || done.Flow == nil {
			return err
		}
		if done.Flow.SyncMode == flows.Mirrored {
			return t.mirror(done.Flow, done.Task)
		}
		if done.Flow.CancelRequestedAt != nil {
			_, err = t.finishCancel(done.Flow)
		}
		return err
	})
}

func (t *tx) activeTask(id string) (*flows.Task, *flows.Flow, error) {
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
func (t *tx) eventTime(task *flows.Task) int64 {
	return max(t.now, *cmp.Or(task.LastEventAt, task.StartedAt, &task.CreatedAt))
}

func (t *tx) endTask(task *flows.Task, status, failure string) {
	at := t.eventTime(task)
	task.Status, task.Error = status, failure
	task.LastEventAt, task.EndedAt, task.CleanupAfter = &at, &at, new(at+keptFor.Milliseconds())
}
