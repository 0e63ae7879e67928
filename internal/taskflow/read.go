package taskflow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw"
)

// ReadFlows gives the flows that match an SQL condition, or all for "", newest first.
// Rows that OpenClaw could not load come back as damage instead. An absent table is empty.
func ReadFlows(ctx context.Context, db openclaw.Querier, where string, args ...any) ([]Flow, []Damage, error) {
	var (
		flows  []Flow
		damage []Damage
		f      Flow
		shape  string
	)
	flows = slices.Grow(flows, expectedRows(ctx, db, "flow_runs", where))
	known := KnownValues["flow_runs"]
	err := scan(ctx, db, "flow_runs", map[string]any{
		"flow_id": &f.FlowID, "sync_mode": &f.SyncMode, "shape": &shape, "owner_key": &f.OwnerKey,
		"requester_origin_json": &f.RequesterOrigin, "controller_id": &f.ControllerID, "revision": &f.Revision,
		"status": &f.Status, "notify_policy": &f.NotifyPolicy, "goal": &f.Goal, "current_step": &f.CurrentStep,
		"blocked_task_id": &f.BlockedTaskID, "blocked_summary": &f.BlockedSummary,
		"state_json": &f.StateJSON, "wait_json": &f.WaitJSON, "cancel_requested_at": &f.CancelRequestedAt,
		"created_at": &f.CreatedAt, "updated_at": &f.UpdatedAt, "ended_at": &f.EndedAt,
	}, func() {
		f.normalize(shape)
		broken, found := firstBroken(
			rule{"sync_mode", f.SyncMode, []string{Managed, Mirrored}},
			rule{"status", f.Status, known["status"]},
			rule{"notify_policy", f.NotifyPolicy, known["notify_policy"]})
		if f.OwnerKey == "" {
			broken, found = rule{column: "owner_key"}, true
		}
		if found {
			damage = append(damage, Damage{Table: "flow_runs", ID: f.FlowID, Column: broken.column, Value: broken.value})
		} else {
			flows = append(flows, f)
		}
		f, shape = Flow{}, ""
	}, where, args)
	slices.SortFunc(flows, func(a, b Flow) int {
		return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), strings.Compare(a.FlowID, b.FlowID))
	})
	return flows, damage, err
}

func (f *Flow) normalize(shape string) {
	if f.SyncMode == "" {
		f.SyncMode = Managed
		if shape == "single_task" {
			f.SyncMode = Mirrored
		}
	}
	if f.SyncMode == Managed {
		f.ControllerID = cmp.Or(strings.TrimSpace(f.ControllerID), "core/legacy-restored")
	}
	for _, text := range []*string{&f.OwnerKey, &f.CurrentStep, &f.BlockedTaskID, &f.BlockedSummary} {
		*text = strings.TrimSpace(*text)
	}
	f.RequesterOrigin = normalOrigin(f.RequesterOrigin)
	f.Revision = max(0, f.Revision)
}

// ReadTasks is [ReadFlows] for tasks.
func ReadTasks(ctx context.Context, db openclaw.Querier, where string, args ...any) ([]Task, []Damage, error) {
	var (
		tasks      []Task
		damage     []Damage
		t          Task
		owner      ExecutionOwner
		ownerStart *int64
	)
	tasks = slices.Grow(tasks, expectedRows(ctx, db, "task_runs", where))
	known := KnownValues["task_runs"]
	err := scan(ctx, db, "task_runs", map[string]any{
		"task_id": &t.TaskID, "runtime": &t.Runtime, "task_kind": &t.TaskKind, "source_id": &t.SourceID,
		"requester_session_key": &t.RequesterSessionKey, "owner_key": &t.OwnerKey, "scope_kind": &t.ScopeKind,
		"child_session_key": &t.ChildSessionKey, "parent_flow_id": &t.ParentFlowID, "parent_task_id": &t.ParentTaskID,
		"agent_id": &t.AgentID, "requester_agent_id": &t.RequesterAgentID, "run_id": &t.RunID, "label": &t.Label,
		"task": &t.Task, "status": &t.Status, "delivery_status": &t.DeliveryStatus, "notify_policy": &t.NotifyPolicy,
		"created_at": &t.CreatedAt, "started_at": &t.StartedAt, "ended_at": &t.EndedAt, "last_event_at": &t.LastEventAt,
		"cleanup_after": &t.CleanupAfter, "tool_use_count": &t.ToolUseCount, "last_tool_name": &t.LastToolName,
		"error": &t.Error, "progress_summary": &t.ProgressSummary, "terminal_summary": &t.TerminalSummary,
		"terminal_outcome": &t.TerminalOutcome, "detail_json": &t.Detail, "execution_owner_host": &owner.Host,
		"execution_owner_pid": &owner.PID, "execution_owner_start_identity": &ownerStart,
	}, func() {
		if owner.StartIdentity = timeOr(ownerStart, -1); strings.TrimSpace(owner.Host) != "" && owner.PID > 0 && owner.StartIdentity >= 0 {
			whole := owner
			t.ExecutionOwner = &whole
		}
		t.normalize()
		broken, found := firstBroken(
			rule{"runtime", t.Runtime, known["runtime"]},
			rule{"scope_kind", t.ScopeKind, []string{"session", "system"}},
			rule{"status", t.Status, known["status"]},
			rule{"delivery_status", t.DeliveryStatus, known["delivery_status"]},
			rule{"notify_policy", t.NotifyPolicy, known["notify_policy"]},
			rule{"terminal_outcome", cmp.Or(t.TerminalOutcome, Succeeded), known["terminal_outcome"]})
		if found {
			damage = append(damage, Damage{"task_runs", t.TaskID, broken.column, broken.value, t.ParentFlowID})
		} else {
			tasks = append(tasks, t)
		}
		t, owner, ownerStart = Task{}, ExecutionOwner{}, nil
	}, where, args)
	slices.SortFunc(tasks, func(a, b Task) int {
		return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), strings.Compare(b.TaskID, a.TaskID))
	})
	return tasks, damage, err
}

func (t *Task) normalize() {
	t.RequesterSessionKey = cmp.Or(strings.TrimSpace(t.RequesterSessionKey), t.OwnerKey)
	if t.ScopeKind == "system" {
		t.RequesterSessionKey = ""
	}
	t.orderTimes()
}

// expectedRows sizes the list for a whole table, since growing it would copy each record several times.
func expectedRows(ctx context.Context, db openclaw.Querier, table, where string) (rows int) {
	if where == "" {
		_ = db.QueryRowContext(ctx, "SELECT count(*) FROM "+table).Scan(&rows) // the read itself reports a failure
	}
	return rows
}
