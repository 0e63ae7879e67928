package input

// Access holds the facts from which the model tells what one session of one agent can do.
type Access struct {
	// main for the agent's main session, worker for a card's worker or another subagent, and chat for any other.
	Kind string `json:"kind"`
	// Of the agent's stored sessions, it has at most this one.
	Agent   AuditAgent   `json:"agent"`
	Card    AccessCard   `json:"card"`
	Gateway AuditGateway `json:"gateway"`
}

// AccessCard is the card on which a session works.
type AccessCard struct {
	// False for a session that has no card.
	Present bool `json:"present"`
	// Its sourcePath, else its path. It is empty for a card with no folder of its own.
	Folder AuditPlace `json:"folder"`
	// Its path, where it has a sourcePath as well.
	Worktree  AuditPlace     `json:"worktree"`
	Authority AuditAuthority `json:"authority"`
}

// HeldPath is a path that a session has without another holder, as the model gives it.
type HeldPath struct {
	// What gives it, such as workspace, bind or no_sandbox.
	Kind string `json:"kind"`
	Path string `json:"path"`
	// The spelling that was stored.
	Stored   string `json:"stored"`
	Writable bool   `json:"writable"`
	// The kind in words.
	Via string `json:"via"`
	// The dotted config key that gives it, if one does.
	Setting string `json:"setting"`
	// Whether it stands for a reach that cannot be told.
	UpperBound bool `json:"upperBound"`
	// Whether it takes a subagent of the session's own.
	Delegated bool `json:"delegated"`
	// The paths inside it that this entry does not give, in order. Another entry may give one of them, or a part.
	Except []string `json:"except,omitempty"`
}
