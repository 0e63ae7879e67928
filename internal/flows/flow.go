package flows

import "github.com/go-json-experiment/json/jsontext"

// Who moves a flow on: a controller, or its one task.
const (
	Managed  = "managed"
	Mirrored = "task_mirrored"
)

// The statuses. Waiting and Blocked are for flows alone, TimedOut for tasks alone.
const (
	Queued    = "queued"
	Running   = "running"
	Waiting   = "waiting"
	Blocked   = "blocked"
	Succeeded = "succeeded"
	Failed    = "failed"
	TimedOut  = "timed_out"
	Cancelled = "cancelled"
	Lost      = "lost"
)

// Flow is a row of flow_runs as OpenClaw loads it. Times are Unix milliseconds.
// Its texts are the stored ones: pass it through [Flow.Redacted] before showing it.
type Flow struct {
	FlowID            string         `json:"flowId"`
	SyncMode          string         `json:"syncMode"`
	OwnerKey          string         `json:"ownerKey"`
	RequesterOrigin   jsontext.Value `json:"requesterOrigin,omitzero"`
	ControllerID      string         `json:"controllerId,omitzero"`
	Revision          int64          `json:"revision"`
	Status            string         `json:"status"`
	NotifyPolicy      string         `json:"notifyPolicy"`
	Goal              string         `json:"goal"`
	CurrentStep       string         `json:"currentStep,omitzero"`
	BlockedTaskID     string         `json:"blockedTaskId,omitzero"`
	BlockedSummary    string         `json:"blockedSummary,omitzero"`
	StateJSON         jsontext.Value `json:"stateJson,omitzero"`
	WaitJSON          jsontext.Value `json:"waitJson,omitzero"` // the text null once cleared
	CancelRequestedAt *int64         `json:"cancelRequestedAt,omitzero"`
	CreatedAt         int64          `json:"createdAt"`
	UpdatedAt         int64          `json:"updatedAt"`
	EndedAt           *int64         `json:"endedAt,omitzero"`
}

// Terminal reports whether the flow is over. A blocked flow is over only once it has an end time.
func (f Flow) Terminal() bool {
	return f.settled() || f.Status == Blocked && f.EndedAt != nil
}

// Cancelling reports whether a cancel is stored, and the flow has yet to end.
func (f Flow) Cancelling() bool { return f.CancelRequestedAt != nil && !f.Terminal() }

func (f Flow) settled() bool {
	return f.Status == Succeeded || f.Status == Failed || f.Status == Cancelled || f.Status == Lost
}
