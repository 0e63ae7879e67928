package input

import (
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
)

// Gaps holds the facts from which the policy tells how bound agents get past their grants.
type Gaps struct {
	// What must stand before a command in a fix, for it to act on this installation. Absent where nothing must.
	Shell   shell.Shell  `json:"shell,omitzero"`
	Bound   []BoundAgent `json:"bound"`
	Gateway AuditGateway `json:"gateway"`
	// The folders, besides its workspace, from which any reply outside a sandbox can attach a file.
	ReplyRoots []string `json:"replyRoots"`
	// The folders in which agents' sandboxes keep their own copies of a workspace.
	Copies []AgentWorkspace `json:"copies"`
}

// BoundAgent is an agent that the grants bind, with what a cure has to know of its settings.
type BoundAgent struct {
	Agent AuditAgent `json:"agent"`
	// Its own tools and models blocks; empty where they cannot be written.
	ToolsKey  policy.Key `json:"toolsKey"`
	ModelsKey policy.Key `json:"modelsKey"`
	// Its models are those of every kind of session.
	CodeMode CodeMode `json:"codeMode"`
	// Its configured models, each with the runtime that OpenClaw would pick, whether or not a setting names it.
	Runners    []AuditRunner    `json:"runners"`
	Containers []BoundContainer `json:"containers"`
	// The folders from which OpenClaw mounts what it has made for a session.
	SessionFolders []string `json:"sessionFolders"`
	// What could not be read of it, and why.
	Unread []string `json:"unread"`
}

// BoundContainer is a container of OpenClaw's that works for a bound agent.
type BoundContainer struct {
	Name string `json:"name"`
	// docker or podman.
	Engine string       `json:"engine"`
	Mounts []AuditMount `json:"mounts"`
}

// Gap is a way in which a bound agent gets past its grants, or a promise of theirs that cannot be kept.
type Gap struct {
	Agent string `json:"agent"`
	Code  string `json:"code"`
	// The host path that it concerns, if one does.
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// The dotted config key that it is about, below the agent's entry.
	Setting string `json:"setting,omitempty"`
	// The config changes that close it and take nothing that the grants give, to be applied in order.
	Set []policy.Setting `json:"set,omitempty"`
}
