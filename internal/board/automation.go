package board

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/policy"
)

// The types here are stored as JSON. Each keeps the fields that remit does not know.

// Automation says how a card is dispatched.
type Automation struct {
	Tenant            string            `json:"tenant,omitzero"`
	BoardID           string            `json:"boardId,omitzero"`
	CreatedByCardID   string            `json:"createdByCardId,omitzero"`
	IdempotencyKey    string            `json:"idempotencyKey,omitzero"`
	Skills            []string          `json:"skills,omitzero"`
	Workspace         *Workspace        `json:"workspace,omitzero"`
	WorkspaceAccess   *policy.Authority `json:"workspaceAccess,omitzero"`
	MaxRuntimeSeconds int64             `json:"maxRuntimeSeconds,omitzero"`
	MaxRetries        int64             `json:"maxRetries,omitzero"`
	ScheduledAt       int64             `json:"scheduledAt,omitzero"`
	Summary           string            `json:"summary,omitzero"`
	CreatedCardIDs    []string          `json:"createdCardIds,omitzero"`
	DispatchCount     int64             `json:"dispatchCount,omitzero"`
	LastDispatchAt    int64             `json:"lastDispatchAt,omitzero"`
	Launch            *Launch           `json:"launch,omitzero"`
	Unknown           jsontext.Value    `json:",embed"`
}

// Workspace is where a card asks its worker to run.
type Workspace struct {
	Kind         string         `json:"kind"`
	Path         string         `json:"path,omitzero"`
	Branch       string         `json:"branch,omitzero"`
	SourcePath   string         `json:"sourcePath,omitzero"`
	SourceBranch string         `json:"sourceBranch,omitzero"`
	Unknown      jsontext.Value `json:",embed"`
}

// Paths lists the folders that a workspace names. A nil one names none.
func (w *Workspace) Paths() (paths []string) {
	for _, path := range []string{valueOf(w).Path, valueOf(w).SourcePath} {
		if path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Launch records how far the Gateway got in starting a worker.
type Launch struct {
	Phase               string         `json:"phase"`
	RequestedSessionKey string         `json:"requestedSessionKey"`
	ProvisionalRunID    string         `json:"provisionalRunId"`
	PreparedAt          int64          `json:"preparedAt"`
	AcceptedAt          int64          `json:"acceptedAt,omitzero"`
	AcceptedSessionKey  string         `json:"acceptedSessionKey,omitzero"`
	AcceptedRunID       string         `json:"acceptedRunId,omitzero"`
	FailedAt            int64          `json:"failedAt,omitzero"`
	Reason              string         `json:"reason,omitzero"`
	Unknown             jsontext.Value `json:",embed"`
}

// Claim reserves a card for one owner.
type Claim struct {
	OwnerID         string         `json:"ownerId,omitzero"`
	Token           Token          `json:"token"`
	ClaimedAt       int64          `json:"claimedAt,omitzero"`
	LastHeartbeatAt int64          `json:"lastHeartbeatAt,omitzero"`
	ExpiresAt       int64          `json:"expiresAt,omitzero"`
	Unknown         jsontext.Value `json:",embed"`
}

// Stale marks a card whose session has gone silent.
type Stale struct {
	DetectedAt           int64          `json:"detectedAt"`
	LastSessionUpdatedAt int64          `json:"lastSessionUpdatedAt,omitzero"`
	Reason               string         `json:"reason"`
	Unknown              jsontext.Value `json:",embed"`
}

// Token is a claim's secret. It is redacted in JSON and in print; string(token) reveals it.
type Token string

// Redacted stands for a token in all output.
const Redacted = "[redacted]"

func (Token) String() string { return Redacted }

// MarshalText keeps the token out of every encoding but the database's.
func (Token) MarshalText() ([]byte, error) { return []byte(Redacted), nil }

// automationField is the SQL for a text in a card's automation, which may be damaged.
func automationField(name string) string {
	return "coalesce(iif(json_valid(automation_json), automation_json ->> '" + name + "', NULL), '')"
}
