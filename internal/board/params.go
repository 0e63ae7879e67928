package board

import "github.com/remit/remit/internal/param"

// The parameters here are shared by several operations. Those of one operation stand beside it.

// CardID names a card that is only read.
type CardID struct {
	ID         string         `json:"id" required:"yes" names:"card" help:"the card's id"`
	ClaimToken `only:"tools"` // OpenClaw's tools take one, and do not need it
}

// ClaimToken opens a claimed card to an agent that does not own the claim.
type ClaimToken struct {
	Token string `json:"token" secret:"yes" help:"the claim's token"`
}

// Target names the card that an operation changes.
type Target struct {
	ID string `json:"id" required:"yes" names:"card" help:"the card's id"`
	ClaimToken
	ExpectedUpdatedAt param.Number `json:"expectedUpdatedAt" only:"operators" help:"refuse unless this is still the card's updatedAt"`
}

// Targeted is any parameters that embed a [Target].
type Targeted interface{ Card() Target }

// Card gives the target itself.
func (t Target) Card() Target { return t }

// OnBoard names a board. For a question, a blank one means every board.
type OnBoard struct {
	BoardID string `json:"boardId" names:"board" help:"the board's id"`
}

// Board gives the board's id in lower case, or "" when there is none.
func (in OnBoard) Board() (string, error) {
	var c checker
	id := c.board(in.BoardID)
	return id, c.err
}

// WithStatus gives a card's status.
type WithStatus struct {
	Status *param.Verbatim `json:"status" enum:"triage backlog todo scheduled ready running review blocked done" help:"the card's status"`
}

// WithPosition gives a card's position.
type WithPosition struct {
	Position param.Number `json:"position" only:"operators" help:"the place among the cards of that status, the lowest first"`
}

// WithArchived archives, unless it is false.
type WithArchived struct {
	Archived param.Switch `json:"archived" help:"true archives, false brings back"`
}

func (in WithArchived) archivedAt(now int64) int64 {
	if in.Archived == param.Off {
		return 0
	}
	return now
}

// WithReason gives the reason for a change.
type WithReason struct {
	Reason string `json:"reason" help:"why; it becomes a comment"`
}

// WithSummary gives the result of a card's work.
type WithSummary struct {
	Summary string `json:"summary" help:"what came of the work, in up to 2000 characters"`
}

// WithRun names a session and a run.
type WithRun struct {
	SessionKey string `json:"sessionKey" help:"the key of an OpenClaw session"`
	RunID      string `json:"runId" help:"the id of a run"`
}

// WithLimit gives the size of a page.
type WithLimit struct {
	Limit param.Number `json:"limit" help:"how many to give, 1 to 200; 50 unless given"`
}

func (in WithLimit) limit() int { return int(min(max(in.Limit.Or(50), 1), 200)) }

// CardFields are what a card is created or changed with. A blank text clears a field that has a pointer here.
type CardFields struct {
	Title *string `json:"title" help:"what is to be done, in up to 180 characters"`
	Notes *string `json:"notes" help:"details and instructions, in up to 4000 characters"`
	WithStatus
	Priority param.Verbatim `json:"priority" enum:"low normal high urgent" help:"how urgent the card is"`
	Labels   param.List     `json:"labels" help:"up to 12 labels"`
	AgentID  *string        `json:"agentId" help:"the agent that is to do the work"`
	WithPosition
	AutomationFields
	TemplateID  *param.Verbatim                  `json:"templateId" only:"operators" enum:"bugfix docs release pr_review plugin" help:"the template that the card follows"`
	SessionKey  *string                          `json:"sessionKey" only:"operators" help:"the key of an OpenClaw session"`
	RunID       *string                          `json:"runId" only:"operators" help:"the id of a run"`
	TaskID      *string                          `json:"taskId" only:"operators" help:"the id of a task"`
	SourceURL   *string                          `json:"sourceUrl" only:"operators" help:"where the card came from"`
	Execution   param.Optional[*ExecutionFields] `json:"execution" only:"operators" help:"the session that works on the card"`
	StartedAt   param.Number                     `json:"startedAt" only:"operators" help:"when the work began, in Unix milliseconds"`
	CompletedAt param.Number                     `json:"completedAt" only:"operators" help:"when the work ended, in Unix milliseconds"`
	Metadata    metadataFields                   `json:"metadata" only:"operators" help:"parts of the card's metadata to replace; authority is never taken from it"`
	Members     param.Members
}

// AutomationFields say how a card is dispatched. Stamper and launch are never among them.
type AutomationFields struct {
	OnBoard
	Tenant            string                           `json:"tenant" help:"a name that groups cards within a board"`
	IdempotencyKey    string                           `json:"idempotencyKey" help:"with the same key, tenant and board, a second creation gives the first card"`
	CreatedByCardID   string                           `json:"createdByCardId" names:"card" help:"the card whose work led to this one"`
	Skills            param.List                       `json:"skills" help:"skills that the worker should use"`
	Workspace         param.Optional[*WorkspaceFields] `json:"workspace" help:"where the worker runs; it must lie within the caller's authority"`
	MaxRuntimeSeconds param.Number                     `json:"maxRuntimeSeconds" help:"how long a worker may run"`
	MaxRetries        param.Number                     `json:"maxRetries" help:"how many failures are retried"`
	ScheduledAt       param.Number                     `json:"scheduledAt" help:"the earliest start, in Unix milliseconds"`
}

// WorkspaceFields set or change a [Workspace].
type WorkspaceFields struct {
	Kind         param.Verbatim `json:"kind" required:"yes" enum:"scratch dir worktree" help:"an empty folder, the folder at path, or a new Git worktree of it"`
	Path         string         `json:"path" help:"the absolute path of the folder or checkout"`
	Branch       string         `json:"branch" help:"the Git branch to start from"`
	SourcePath   string         `json:"sourcePath"`
	SourceBranch string         `json:"sourceBranch"`
}
