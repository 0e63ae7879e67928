package input

// AgentGrants is what the grants file says of one agent at this moment. What has expired is left out.
type AgentGrants struct {
	// The mistake in the file that leaves this agent's access in doubt; empty when there is none.
	Problem string `json:"problem"`
	// Whether it has an entry.
	Listed bool `json:"listed"`
	// Whether its entry leaves it the whole host.
	Host bool `json:"host"`
	// Whether its commands may use the network.
	Network bool `json:"network"`
	// Whether its unrestricted cards wait for an approval.
	RequireApproval bool         `json:"requireApproval"`
	Read            []AuditPlace `json:"read"`
	Write           []AuditPlace `json:"write"`
	// The agents to which it may hand text or work, whatever they reach.
	MayAsk []string `json:"mayAsk"`
	// True in an audit that counts only what the kernel holds, so that the agent is not bound. Absent otherwise.
	Unhooked bool `json:"unhooked,omitzero"`
}

// SharedGrants is what holds for every agent that the grants file binds. It is empty when there is no file.
type SharedGrants struct {
	// Where the paths of the list never lead.
	Never []string `json:"never"`
	// Every protected path of the installation.
	Protected []AuditSensitivePath `json:"protected"`
	// Those of them that are programs, or folders of programs.
	Programs []string `json:"programs,omitempty"`
	StateDir string   `json:"stateDir"`
	// The links on the way to a grant, a never or a workspace that a sandboxed command could point elsewhere.
	LooseLinks []LooseLink `json:"looseLinks,omitempty"`
	// The whole host.
	Root AuditPlace `json:"root"`
	// OpenClaw's folder of media.
	Media AuditPlace `json:"media"`
}

// LooseLink is a symbolic link in a folder that some agent's commands can write.
type LooseLink struct {
	// A spelling that goes through it, and where that leads now.
	Stored string `json:"stored"`
	Path   string `json:"path"`
	Link   string `json:"link"`
	// That agent.
	Writer string `json:"writer"`
}

// CardGrants is what the grants file says about a card. Its lists have only the paths at or above the folder.
type CardGrants struct {
	// Whether an agent would work on the card, and there is a grants file or the kernel holds that agent.
	Asked bool `json:"asked"`
	// True if the agent is on the sandbox back end remit. Absent otherwise.
	Kernel bool         `json:"kernel,omitzero"`
	Agent  GrantedAgent `json:"agent"`
	Shared SharedGrants `json:"shared"`
	// The folder that the card names; empty if it names none, its agent is not bound, or its run has been let in.
	Folder string `json:"folder"`
	// The folder and the card's id, each as one word for a shell.
	FolderWord string `json:"folderWord"`
	CardWord   string `json:"cardWord"`
}

// GrantedAgent is a card's agent, as far as the grants go by it. Its places have only their paths.
type GrantedAgent struct {
	ID        string      `json:"id"`
	Workspace AuditPlace  `json:"workspace"`
	Cwd       AuditPlace  `json:"cwd"`
	Grants    AgentGrants `json:"grants"`
}
