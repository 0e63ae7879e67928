package board

// Execution is the agent session that works, or last worked, on a card.
type Execution struct {
	ID         string `json:"id"`
	Kind       string `json:"kind"`
	Mode       string `json:"mode"`
	Status     string `json:"status"`
	Engine     string `json:"engine,omitzero"`
	Model      string `json:"model,omitzero"`
	SessionKey string `json:"sessionKey,omitzero"`
	RunID      string `json:"runId,omitzero"`
	StartedAt  int64  `json:"startedAt"`
	UpdatedAt  int64  `json:"updatedAt"`
}

// Event records one write of a card.
type Event struct {
	ID         string `json:"id"`
	Kind       string `json:"kind"`
	At         int64  `json:"at"`
	FromStatus string `json:"fromStatus,omitzero"`
	ToStatus   string `json:"toStatus,omitzero"`
	SessionKey string `json:"sessionKey,omitzero"`
	RunID      string `json:"runId,omitzero"`
}

// Attempt is one run of a worker.
type Attempt struct {
	ID         string `json:"id"`
	Status     string `json:"status"`
	StartedAt  int64  `json:"startedAt"`
	EndedAt    int64  `json:"endedAt,omitzero"`
	Engine     string `json:"engine,omitzero"`
	Mode       string `json:"mode,omitzero"`
	Model      string `json:"model,omitzero"`
	SessionKey string `json:"sessionKey,omitzero"`
	RunID      string `json:"runId,omitzero"`
	Error      string `json:"error,omitzero"`
}

// Comment is a remark on a card.
type Comment struct {
	ID        string `json:"id"`
	Body      string `json:"body"`
	CreatedAt int64  `json:"createdAt"`
	UpdatedAt int64  `json:"updatedAt,omitzero"`
}

// Link leads to another card or to a URL.
type Link struct {
	ID           string `json:"id"`
	Type         string `json:"type"`
	CreatedAt    int64  `json:"createdAt"`
	TargetCardID string `json:"targetCardId,omitzero"`
	Title        string `json:"title,omitzero"`
	URL          string `json:"url,omitzero"`
}

func (l Link) isDependency() bool { return l.Type == "parent" || l.Type == "child" }

// Proof is evidence that work was checked.
type Proof struct {
	ID        string `json:"id"`
	Status    string `json:"status"`
	CreatedAt int64  `json:"createdAt"`
	Label     string `json:"label,omitzero"`
	Command   string `json:"command,omitzero"`
	URL       string `json:"url,omitzero"`
	Note      string `json:"note,omitzero"`
}

// Artifact names something that the work made.
type Artifact struct {
	ID        string `json:"id"`
	CreatedAt int64  `json:"createdAt"`
	Label     string `json:"label,omitzero"`
	URL       string `json:"url,omitzero"`
	Path      string `json:"path,omitzero"`
	MimeType  string `json:"mimeType,omitzero"`
}

// Attachment describes a file whose content is stored beside the card.
type Attachment struct {
	ID        string `json:"id"`
	CardID    string `json:"cardId"`
	CreatedAt int64  `json:"createdAt"`
	FileName  string `json:"fileName"`
	ByteSize  int64  `json:"byteSize"`
	MimeType  string `json:"mimeType,omitzero"`
	Note      string `json:"note,omitzero"`
}

// WorkerLog is one line from a worker or the dispatcher.
type WorkerLog struct {
	ID         string `json:"id"`
	CreatedAt  int64  `json:"createdAt"`
	Level      string `json:"level"`
	Message    string `json:"message"`
	SessionKey string `json:"sessionKey,omitzero"`
	RunID      string `json:"runId,omitzero"`
}

// WorkerProtocol says whether a worker ended as it should.
type WorkerProtocol struct {
	State     string `json:"state"`
	UpdatedAt int64  `json:"updatedAt"`
	Detail    string `json:"detail,omitzero"`
}

// Diagnostic is a sign that a card needs attention.
type Diagnostic struct {
	Kind        string             `json:"kind"`
	Severity    string             `json:"severity"`
	Title       string             `json:"title"`
	Detail      string             `json:"detail"`
	FirstSeenAt int64              `json:"firstSeenAt"`
	LastSeenAt  int64              `json:"lastSeenAt"`
	Count       int64              `json:"count"`
	Actions     []DiagnosticAction `json:"actions"`
}

// DiagnosticAction is a way to answer a diagnostic.
type DiagnosticAction struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
}

// Notification is an event that subscribers can read.
type Notification struct {
	ID         string `json:"id"`
	Kind       string `json:"kind"`
	CreatedAt  int64  `json:"createdAt"`
	Sequence   int64  `json:"sequence,omitzero"`
	Message    string `json:"message"`
	SessionKey string `json:"sessionKey,omitzero"`
	RunID      string `json:"runId,omitzero"`
}
