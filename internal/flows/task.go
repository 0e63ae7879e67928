package flows

import "github.com/go-json-experiment/json/jsontext"

// Task is a row of task_runs as OpenClaw loads it. Times are Unix milliseconds.
// Its texts are the stored ones: pass it through [Task.Redacted] before showing it.
type Task struct {
	TaskID              string          `json:"taskId"`
	Runtime             string          `json:"runtime"`
	TaskKind            string          `json:"taskKind,omitzero"`
	SourceID            string          `json:"sourceId,omitzero"`
	RequesterSessionKey string          `json:"requesterSessionKey"`
	OwnerKey            string          `json:"ownerKey"`
	ScopeKind           string          `json:"scopeKind"`
	ChildSessionKey     string          `json:"childSessionKey,omitzero"`
	ParentFlowID        string          `json:"parentFlowId,omitzero"`
	ParentTaskID        string          `json:"parentTaskId,omitzero"`
	AgentID             string          `json:"agentId,omitzero"`
	RequesterAgentID    string          `json:"requesterAgentId,omitzero"`
	RunID               string          `json:"runId,omitzero"`
	ExecutionOwner      *ExecutionOwner `json:"executionOwner,omitzero"`
	Label               string          `json:"label,omitzero"`
	Task                string          `json:"task"`
	Status              string          `json:"status"`
	DeliveryStatus      string          `json:"deliveryStatus"`
	NotifyPolicy        string          `json:"notifyPolicy"`
	CreatedAt           int64           `json:"createdAt"`
	StartedAt           *int64          `json:"startedAt,omitzero"`
	EndedAt             *int64          `json:"endedAt,omitzero"`
	LastEventAt         *int64          `json:"lastEventAt,omitzero"`
	CleanupAfter        *int64          `json:"cleanupAfter,omitzero"`
	ToolUseCount        *int64          `json:"toolUseCount,omitzero"`
	LastToolName        string          `json:"lastToolName,omitzero"`
	Error               string          `json:"error,omitzero"`
	ProgressSummary     string          `json:"progressSummary,omitzero"`
	TerminalSummary     *string         `json:"terminalSummary,omitzero"` // OpenClaw shows an empty one
	TerminalOutcome     string          `json:"terminalOutcome,omitzero"`
	Detail              jsontext.Value  `json:"detail,omitzero"`
}

// ExecutionOwner is the process that runs a task.
type ExecutionOwner struct {
	Host          string `json:"host"`
	PID           int64  `json:"pid"`
	StartIdentity *int64 `json:"startIdentity"`
}

// killMarker is the error that OpenClaw stores while the kill of a subagent is unconfirmed.
const killMarker = "Subagent run killed."

// Active reports whether the task is queued or running.
func (t Task) Active() bool { return t.Status == Queued || t.Status == Running }

// Pending reports whether the task keeps its flow from being cancelled or pruned.
func (t Task) Pending() bool {
	return t.Active() || t.Runtime == "subagent" && t.Status == Cancelled && t.Error == killMarker
}

// orderTimes puts the times in order, as OpenClaw does when it loads a task.
func (t *Task) orderTimes() {
	stored := t.CreatedAt
	for _, at := range []*int64{t.StartedAt, t.LastEventAt, t.EndedAt} {
		t.CreatedAt = min(t.CreatedAt, timeOr(at, stored))
	}
	if !t.Active() && t.EndedAt == nil {
		ended := timeOr(t.LastEventAt, stored)
		t.EndedAt = &ended
	}
	earliest := timeOr(t.StartedAt, t.CreatedAt)
	for _, at := range []*int64{t.EndedAt, t.LastEventAt} {
		if at != nil {
			earliest = max(earliest, *at)
			*at = earliest
		}
	}
}

func timeOr(at *int64, fallback int64) int64 {
	if at == nil {
		return fallback
	}
	return *at
}
