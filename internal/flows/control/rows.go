package control

import (
	"context"
	"database/sql"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// tx is one write transaction.
type tx struct {
	ctx    context.Context
	conn   *sql.Conn
	now    int64
	agent  string
	state  statedir.State
	beside *neighbor // nil until somebody has looked
}

func (t *tx) exec(statement string, args ...any) error {
	_, err := t.conn.ExecContext(t.ctx, statement, args...)
	return err
}

func (t *tx) insert(rows sqlite.Mapper, record any) error {
	row, err := rows.Row(record)
	if err != nil {
		return err
	}
	return t.exec(rows.InsertSQL(), row.Values...)
}

// sound fails on a damaged row, since no rule can be applied to it.
func sound[T any](rows []T, damage []flows.Damage, err error) ([]T, error) {
	if err == nil && len(damage) > 0 {
		return nil, refuse(codeDamaged, nil, "%s; mend that row first", damage[0])
	}
	return rows, err
}

func (t *tx) flow(id string) (*flows.Flow, error) {
	flows, err := sound(flows.ReadFlows(t.ctx, t.conn, "flow_id = ?", id))
	if err != nil {
		return nil, err
	}
	if len(flows) == 0 {
		return nil, refuse(codeNotFound, nil, "there is no flow %.200q", id)
	}
	return &flows[0], t.withinAgent(flows[0].OwnerKey)
}

// flowOf gives a task's flow, or nil if it has none or that is gone.
func (t *tx) flowOf(task *flows.Task) (*flows.Flow, error) {
	flow, err := t.flow(task.ParentFlowID)
	if refused, ok := errors.AsType[*refusal](err); ok && refused.code == codeNotFound {
		return nil, nil
	}
	return flow, err
}

func (t *tx) tasks(where string, args ...any) ([]flows.Task, error) {
	return sound(flows.ReadTasks(t.ctx, t.conn, where, args...))
}

func (t *tx) pendingChildren(flowID string) (pending []flows.Task, err error) {
	children, err := t.tasks("parent_flow_id = ?", flowID)
	for _, child := range children {
		if child.Pending() {
			pending = append(pending, child)
		}
	}
	return pending, err
}

func (t *tx) withinAgent(ownerKey string) error {
	if t.agent != "" && ident.SessionAgent(ownerKey) != t.agent {
		return refuse(codeForbidden, nil, "agent %s may change only what its own sessions own", t.agent)
	}
	return nil
}

// saveFlow writes the next revision. The flow was read in this transaction, so nobody came between.
func (t *tx) saveFlow(f *flows.Flow) error {
	f.Revision++
	return t.exec(`UPDATE flow_runs SET revision = ?, status = ?, notify_policy = ?, goal = ?, current_step = ?,
		blocked_task_id = ?, blocked_summary = ?, state_json = coalesce(?, state_json), wait_json = coalesce(?, wait_json),
		cancel_requested_at = ?, updated_at = ?, ended_at = ? WHERE flow_id = ?`,
		f.Revision, f.Status, f.NotifyPolicy, f.Goal, orNull(f.CurrentStep), orNull(f.BlockedTaskID),
		orNull(f.BlockedSummary), orNull(f.StateJSON), orNull(f.WaitJSON), f.CancelRequestedAt,
		f.UpdatedAt, f.EndedAt, f.FlowID)
}

// touch dates a change of the flow. A clock that was set back does not put its times out of order.
func (t *tx) touch(f *flows.Flow) { f.UpdatedAt = max(t.now, f.UpdatedAt, f.CreatedAt) }

func (t *tx) saveTask(task *flows.Task) error {
	return t.exec(`UPDATE task_runs SET status = ?, started_at = ?, last_event_at = ?, ended_at = ?, cleanup_after = ?,
		error = ?, progress_summary = ?, terminal_summary = ?, terminal_outcome = ? WHERE task_id = ?`,
		task.Status, task.StartedAt, task.LastEventAt, task.EndedAt, task.CleanupAfter, orNull(task.Error),
		orNull(task.ProgressSummary), task.TerminalSummary, orNull(task.TerminalOutcome), task.TaskID)
}

func orNull[T string | jsontext.Value](text T) sql.NullString {
	return sql.NullString{String: string(text), Valid: len(text) > 0}
}

// clearedWait is what OpenClaw stores for a wait that is over.
func clearedWait() jsontext.Value { return jsontext.Value("null") }
