package board

import (
	"cmp"
	"reflect"
	"slices"
)

// The values of a card's closed fields. Statuses are in list order.
var (
	Statuses   = []string{"triage", "backlog", "todo", "scheduled", "ready", "running", "review", "blocked", "done"}
	Priorities = []string{"low", "normal", "high", "urgent"}
	Templates  = []string{"bugfix", "docs", "release", "pr_review", "plugin"}
)

// defaultBoard holds every card that names no other.
const defaultBoard = "default"

// Card is a card with OpenClaw's JSON. Times are Unix milliseconds, and a zero value is an absent one.
// Its JSON never holds the claim's token.
type Card struct {
	ID          string     `json:"id"`
	Title       string     `json:"title"`
	Status      string     `json:"status"`
	Priority    string     `json:"priority"`
	Labels      []string   `json:"labels"`
	Position    float64    `json:"position"`
	CreatedAt   int64      `json:"createdAt"`
	UpdatedAt   int64      `json:"updatedAt"`
	Notes       string     `json:"notes,omitzero"`
	AgentID     string     `json:"agentId,omitzero"`
	SessionKey  string     `json:"sessionKey,omitzero"`
	RunID       string     `json:"runId,omitzero"`
	TaskID      string     `json:"taskId,omitzero"`
	SourceURL   string     `json:"sourceUrl,omitzero"`
	Execution   *Execution `json:"execution,omitzero"`
	StartedAt   int64      `json:"startedAt,omitzero"`
	CompletedAt int64      `json:"completedAt,omitzero"`
	Events      []Event    `json:"events,omitempty"`
	Metadata    Metadata   `json:"metadata,omitzero"`

	summary bool // read without its child rows, so it must not be written
}

// Metadata holds a card's lists and the state of its automation.
type Metadata struct {
	Attempts       []Attempt       `json:"attempts,omitempty"`
	Comments       []Comment       `json:"comments,omitempty"`
	Links          []Link          `json:"links,omitempty"`
	Proof          []Proof         `json:"proof,omitempty"`
	Artifacts      []Artifact      `json:"artifacts,omitempty"`
	Attachments    []Attachment    `json:"attachments,omitempty"`
	WorkerLogs     []WorkerLog     `json:"workerLogs,omitempty"`
	WorkerProtocol *WorkerProtocol `json:"workerProtocol,omitzero"`
	Automation     Automation      `json:"automation,omitzero"`
	Claim          *Claim          `json:"claim,omitzero"`
	Diagnostics    []Diagnostic    `json:"diagnostics,omitempty"`
	Notifications  []Notification  `json:"notifications,omitempty"`
	TemplateID     string          `json:"templateId,omitzero"`
	ArchivedAt     int64           `json:"archivedAt,omitzero"`
	Stale          *Stale          `json:"stale,omitzero"`
	FailureCount   int64           `json:"failureCount,omitzero"`
	// LifecycleAt is the time of the session's state from which the status was last synced.
	LifecycleAt int64 `json:"lifecycleStatusSourceUpdatedAt,omitzero"`
}

// Board is the id of the card's board.
func (c *Card) Board() string { return cmp.Or(c.Metadata.Automation.BoardID, defaultBoard) }

// Archived reports whether the card is archived.
func (c *Card) Archived() bool { return c.Metadata.ArchivedAt != 0 }

// Session is the key of the card's session, else of its execution's.
func (c *Card) Session() string { return cmp.Or(c.SessionKey, c.execution().SessionKey) }

// Run is the id of the card's run, else of its execution's.
func (c *Card) Run() string { return cmp.Or(c.RunID, c.execution().RunID) }

// Parents lists the ids of the cards on which this one depends.
func (c *Card) Parents() []string { return c.linked("parent") }

// children lists the ids of the cards that depend on this one.
func (c *Card) children() []string { return c.linked("child") }

// WorkOrder is what the gate needs to know of the card.
func (c *Card) WorkOrder() WorkOrder {
	automation := c.Metadata.Automation
	return WorkOrder{
		ID: c.ID, Title: c.Title, Status: c.Status, AgentID: c.AgentID, Labels: c.Labels,
		Archived: c.Metadata.ArchivedAt != 0, RunID: c.RunID, ClaimedAt: valueOf(c.Metadata.Claim).ClaimedAt,
		Board: c.Board(), Workspace: automation.Workspace, Access: automation.WorkspaceAccess,
	}
}

func (c *Card) linked(kind string) []string {
	var ids []string
	for _, link := range c.Metadata.Links {
		if link.Type == kind && link.TargetCardID != "" && !slices.Contains(ids, link.TargetCardID) {
			ids = append(ids, link.TargetCardID)
		}
	}
	return ids
}

func (c *Card) execution() Execution { return valueOf(c.Execution) }

// clone gives a copy that shares nothing that an edit would change in place.
func (c *Card) clone() *Card {
	next := *c
	next.Labels, next.Events, next.Execution = slices.Clone(c.Labels), slices.Clone(c.Events), copyOf(c.Execution)
	m := &next.Metadata
	m.Attempts = slices.Clone(m.Attempts)
	m.Comments = slices.Clone(m.Comments)
	m.Links = slices.Clone(m.Links)
	m.Proof = slices.Clone(m.Proof)
	m.Artifacts = slices.Clone(m.Artifacts)
	m.Attachments = slices.Clone(m.Attachments)
	m.WorkerLogs = slices.Clone(m.WorkerLogs)
	m.Diagnostics, m.Notifications = slices.Clone(m.Diagnostics), slices.Clone(m.Notifications)
	m.WorkerProtocol, m.Claim, m.Stale = copyOf(m.WorkerProtocol), copyOf(m.Claim), copyOf(m.Stale)
	a := &m.Automation
	a.Workspace, a.WorkspaceAccess, a.Launch = copyOf(a.Workspace), copyOf(a.WorkspaceAccess), copyOf(a.Launch)
	a.Skills, a.CreatedCardIDs = slices.Clone(a.Skills), slices.Clone(a.CreatedCardIDs)
	return &next
}

func compareCards(a, b *Card) int {
	return cmp.Or(slices.Index(Statuses, a.Status)-slices.Index(Statuses, b.Status),
		cmp.Compare(a.Position, b.Position), cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func copyOf[T any](pointer *T) *T {
	if pointer == nil {
		return nil
	}
	return new(*pointer)
}

// IsZero is true when there is nothing to show.
func (m Metadata) IsZero() bool {
	lists := len(m.Attempts) + len(m.Comments) + len(m.Links) + len(m.Proof) + len(m.Artifacts) +
		len(m.Attachments) + len(m.WorkerLogs) + len(m.Diagnostics) + len(m.Notifications)
	return lists == 0 && m.WorkerProtocol == nil && m.Claim == nil && m.Stale == nil && m.TemplateID == "" &&
		m.ArchivedAt == 0 && m.FailureCount == 0 && m.LifecycleAt == 0 && reflect.ValueOf(m.Automation).IsZero()
}
