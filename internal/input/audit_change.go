package input

// AuditChange is an entry of the access map that only a baseline has, or only the present review.
type AuditChange struct {
	// The kind of its holder, and of that container if it is one.
	Holder    string `json:"holder"`
	Container string `json:"container"`
	// Whether an agent works on that card, or in that container.
	HasAgent bool `json:"hasAgent"`
	// How the holder has the path, or the one at the end of its route.
	Kind       string `json:"kind"`
	Writable   bool   `json:"writable"`
	UpperBound bool   `json:"upperBound"`
	Routed     bool   `json:"routed"`
	// What the holder and its agent had in the baseline, and have now.
	Then      AuditStanding `json:"then"`
	Now       AuditStanding `json:"now"`
	AgentThen AuditStanding `json:"agentThen"`
	AgentNow  AuditStanding `json:"agentNow"`
	// Whether the path is some agent's workspace, is or lies in one, or is or lies in that of the holder's agent.
	IsWorkspace    bool `json:"isWorkspace"`
	InWorkspace    bool `json:"inWorkspace"`
	InOwnWorkspace bool `json:"inOwnWorkspace"`
	// Whether it lies among the copies that OpenClaw makes for its sandboxes.
	InSandboxes bool `json:"inSandboxes"`
}

// AuditStanding is what one holder has of an entry, at one time.
type AuditStanding struct {
	// Whether it has any path or step at all.
	Present bool `json:"present"`
	// none, read or write: what it has of the path by itself, and not as an upper bound.
	Firm string `json:"firm"`
	// The same, in any way.
	Any string `json:"any"`
	// Whether it has the kind of step with which the entry's route begins.
	Step bool `json:"step"`
}
