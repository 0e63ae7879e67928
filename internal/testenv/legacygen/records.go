package legacygen

// These types are apart from the migration's own, so that a mistake in one shows against the other.

// envelope is an entry's value. It has one payload.
type envelope struct {
	Version       int           `json:"version"`
	Card          *card         `json:"card,omitempty"`
	Board         *board        `json:"board,omitempty"`
	Subscription  *subscription `json:"subscription,omitempty"`
	Attachment    *attachment   `json:"attachment,omitempty"`
	ContentBase64 []byte        `json:"contentBase64,omitempty"`
}

type board struct {
	ID               string        `json:"id"`
	Name             string        `json:"name"`
	Description      string        `json:"description"`
	Color            string        `json:"color"`
	DefaultWorkspace *workspace    `json:"defaultWorkspace"`
	Orchestration    orchestration `json:"orchestration"`
	CreatedAt        int64         `json:"createdAt"`
	UpdatedAt        int64         `json:"updatedAt"`
}

type orchestration struct {
	AutoDecompose   bool   `json:"autoDecompose"`
	DefaultAssignee string `json:"defaultAssignee"`
}

type workspace struct {
	Kind   string `json:"kind"`
	Path   string `json:"path,omitempty"`
	Branch string `json:"branch,omitempty"`
}

type subscription struct {
	ID         string   `json:"id"`
	BoardID    string   `json:"boardId"`
	CardID     string   `json:"cardId"`
	Target     string   `json:"target"`
	EventKinds []string `json:"eventKinds"`
	CreatedAt  int64    `json:"createdAt"`
	UpdatedAt  int64    `json:"updatedAt"`
}

type card struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Notes       string   `json:"notes,omitempty"`
	Status      string   `json:"status"`
	Priority    string   `json:"priority"`
	Labels      []string `json:"labels"`
	Position    int      `json:"position"`
	SourceURL   string   `json:"sourceUrl,omitempty"`
	AgentID     string   `json:"agentId,omitempty"`
	SessionKey  string   `json:"sessionKey,omitempty"`
	RunID       string   `json:"runId,omitempty"`
	CreatedAt   int64    `json:"createdAt"`
	UpdatedAt   int64    `json:"updatedAt"`
	StartedAt   int64    `json:"startedAt,omitempty"`
	CompletedAt int64    `json:"completedAt,omitempty"`
	Execution   *run     `json:"execution,omitempty"`
	Events      []event  `json:"events"`
	Metadata    metadata `json:"metadata"`
}

type event struct {
	ID         string `json:"id"`
	Kind       string `json:"kind"`
	At         int64  `json:"at"`
	FromStatus string `json:"fromStatus,omitempty"`
	ToStatus   string `json:"toStatus,omitempty"`
	SessionKey string `json:"sessionKey,omitempty"`
	RunID      string `json:"runId,omitempty"`
}

// run is a card's execution or one of its attempts.
type run struct {
	ID         string `json:"id"`
	Kind       string `json:"kind,omitempty"`
	Status     string `json:"status"`
	Engine     string `json:"engine"`
	Mode       string `json:"mode"`
	Model      string `json:"model"`
	SessionKey string `json:"sessionKey"`
	RunID      string `json:"runId"`
	StartedAt  int64  `json:"startedAt"`
	UpdatedAt  int64  `json:"updatedAt,omitempty"`
	EndedAt    int64  `json:"endedAt,omitempty"`
	Error      string `json:"error,omitempty"`
}

type metadata struct {
	Automation     automation      `json:"automation"`
	Attempts       []run           `json:"attempts,omitempty"`
	Comments       []comment       `json:"comments,omitempty"`
	Links          []link          `json:"links,omitempty"`
	Proof          []proof         `json:"proof,omitempty"`
	Artifacts      []artifact      `json:"artifacts,omitempty"`
	Attachments    []attachment    `json:"attachments,omitempty"`
	Diagnostics    []diagnostic    `json:"diagnostics,omitempty"`
	Notifications  []notification  `json:"notifications,omitempty"`
	WorkerLogs     []workerLog     `json:"workerLogs,omitempty"`
	WorkerProtocol *workerProtocol `json:"workerProtocol,omitempty"`
	Claim          *claim          `json:"claim,omitempty"`
	FailureCount   int             `json:"failureCount,omitempty"`
	ArchivedAt     int64           `json:"archivedAt,omitempty"`
}

type automation struct {
	BoardID   string     `json:"boardId"`
	Workspace *workspace `json:"workspace,omitempty"`
}

// child is what the items of a card's lists have in common.
type child struct {
	ID        string `json:"id"`
	CreatedAt int64  `json:"createdAt"`
}

type comment struct {
	child
	Body string `json:"body"`
}

type link struct {
	child
	Type         string `json:"type"`
	TargetCardID string `json:"targetCardId"`
}

type proof struct {
	child
	Status  string `json:"status"`
	Command string `json:"command"`
	Note    string `json:"note"`
}

type artifact struct {
	child
	Path     string `json:"path"`
	MimeType string `json:"mimeType"`
}

type attachment struct {
	child
	CardID   string `json:"cardId"`
	FileName string `json:"fileName"`
	ByteSize int    `json:"byteSize"`
	MimeType string `json:"mimeType"`
}

type notification struct {
	child
	Kind     string `json:"kind"`
	Message  string `json:"message"`
	Sequence int64  `json:"sequence"`
}

type workerLog struct {
	child
	Level   string `json:"level"`
	Message string `json:"message"`
	RunID   string `json:"runId"`
}

type diagnostic struct {
	Kind        string   `json:"kind"`
	Severity    string   `json:"severity"`
	Title       string   `json:"title"`
	Detail      string   `json:"detail"`
	FirstSeenAt int64    `json:"firstSeenAt"`
	LastSeenAt  int64    `json:"lastSeenAt"`
	Count       int      `json:"count"`
	Actions     []action `json:"actions"`
}

type action struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
}

type workerProtocol struct {
	State     string `json:"state"`
	UpdatedAt int64  `json:"updatedAt"`
	Detail    string `json:"detail"`
}

type claim struct {
	OwnerID         string `json:"ownerId"`
	Token           string `json:"token"`
	ClaimedAt       int64  `json:"claimedAt"`
	LastHeartbeatAt int64  `json:"lastHeartbeatAt"`
	ExpiresAt       int64  `json:"expiresAt"`
}
