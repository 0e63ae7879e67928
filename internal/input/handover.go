package input

// Handover holds the facts from which the policy tells whether one target of a call reaches more than its caller.
type Handover struct {
	// The caller's session.
	Access `json:",inline"`

	// The paths that the model gives that session.
	Held   []HeldPath `json:"held"`
	Target CallTarget `json:"target"`
	// The target's card, if it has one.
	TargetCard AccessCard `json:"targetCard"`
	// The folder that the call chooses for a subagent. It is empty when there is none, or it cannot be told.
	Folder AuditPlace `json:"folder"`
	// Whether the next two have the whole roster and board. Otherwise there is only the target's agent.
	Everyone bool           `json:"everyone"`
	Agents   []AuditAgent   `json:"agents"`
	Cards    []HandoverCard `json:"cards"`
}

// HandoverCard stands for the unarchived cards that are alike in all of this.
type HandoverCard struct {
	AccessCard `json:",inline"`

	// The agent that would run them.
	Agent string `json:"agent"`
	// Whether they name that agent.
	Assigned bool   `json:"assigned"`
	Status   string `json:"status"`
}
