package input

import "github.com/remit/remit/policy"

// AuditGateway holds the settings that concern every agent's reach.
type AuditGateway struct {
	// Every tool of the release.
	Tools []Tool `json:"tools"`
	// The folders, besides a session's workspace, that a tool with the roots media can read outside a sandbox.
	MediaRoots []AuditPlace `json:"mediaRoots"`
	// The bundled plugins that add no other tool.
	ClassifiedPlugins []string `json:"classifiedPlugins"`
	// The MCP servers, and the other plugins that may add tools.
	Providers []AuditProvider `json:"providers"`
	// The value of tools.agentToAgent.enabled.
	PeerMessages bool `json:"peerMessages"`
	// The patterns of tools.agentToAgent.allow; with none, every agent takes part.
	Peers []string `json:"peers"`
	// The value of cron.triggers.enabled.
	Triggers bool `json:"triggers"`
	// Whether Workboard enforces a card's stored authority.
	WorkspaceAuthority bool `json:"workspaceAuthority"`
	// The folders of skills.load.extraDirs.
	Skills []AuditPlace `json:"skills"`
	// The other folders that hold skills for every agent.
	ManagedSkills []string `json:"managedSkills"`
	// The folders that the config gives the memory wiki, outside its own in the state directory.
	Wiki []NeededPath `json:"wiki"`
	// The workspace of each agent of the roster.
	Workspaces []AgentWorkspace `json:"workspaces"`
	// The enabled scheduled jobs that run a command on the host.
	Jobs []AuditJob `json:"jobs"`
	// The chat channels on which anyone can write to an agent.
	Channels []AuditChannel `json:"channels"`
	// What the grants file says of every agent.
	Grants SharedGrants `json:"grants"`
	// What gives the host to a command that has the host's network. Absent where there is nothing.
	Services []LocalService `json:"services,omitempty"`
}

// LocalService is a way in which a program gets the whole host through one of its ports.
type LocalService struct {
	// open_gateway, trusted_proxy, tailscale, secret_file, secret_variable, engine or browser.
	Kind string `json:"kind"`
	// The host and port of an engine.
	Address string `json:"address"`
	// For secret_file, a file that has the Gateway's token or password.
	File string `json:"file"`
	// For secret_variable, an agent whose sandbox has that in a variable.
	Agent string `json:"agent"`
}

// AgentWorkspace is the folder of an agent.
type AgentWorkspace struct {
	Agent string `json:"agent"`
	Path  string `json:"path"`
}

// AuditProvider is a source of tools that remit has not classified.
type AuditProvider struct {
	// MCP server or plugin.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// The names of its tools, or patterns with * where they are not known.
	Tools []string `json:"tools"`
	// Whether it runs on the Gateway's machine.
	OnHost bool `json:"onHost"`
	// The entries that the table of tools has for any of them.
	Known []Tool `json:"known"`
}

// AuditJob is a scheduled job.
type AuditJob struct {
	Name string `json:"name"`
	// Empty when it belongs to no agent.
	Agent string `json:"agent"`
}

// AuditChannel is a chat channel that leads to an agent.
type AuditChannel struct {
	Name string `json:"name"`
	// The dotted config key that opens it.
	Setting string `json:"setting"`
	Agent   string `json:"agent"`
}

// AuditSession is what a stored session overrides.
type AuditSession struct {
	Key         string `json:"key"`
	ExecHost    string `json:"execHost"`
	ExecNode    string `json:"execNode"`
	SandboxMode string `json:"sandboxMode"`
	// Its permission mode, such as full.
	Permission string `json:"permission"`
	// The folder in which it works, if it has its own.
	Root     AuditPlace `json:"root"`
	Runtimes []Runtime  `json:"runtimes"`
	// What it has in place of its agent's workspace; empty when it has that.
	Workspace string `json:"workspace"`
	// The worktree that OpenClaw made for it, and the folder of which that is a copy. Both are empty if it has none.
	Worktree   AuditPlace `json:"worktree"`
	Repository string     `json:"repository"`
}

// AuditUse is what the recorded runs of an agent or a card have used.
type AuditUse struct {
	Subject policy.Subject `json:"subject"`
	Runs    int            `json:"runs"`
	Calls   int            `json:"calls"`
	// When the first and the last of the runs began.
	First string `json:"first"`
	Last  string `json:"last"`
	// Whether the agent has a card with a valid approval, which a change to its tools could void.
	Approved bool `json:"approved"`
	// The tools that they called.
	Tools []string `json:"tools"`
	// How many of the calls could act outside the run's folder.
	Beyond int `json:"beyond"`
}

// AuditPlanted is a hook or a setting that appeared during a run.
type AuditPlanted struct {
	// Empty for a run that had no card.
	Card  string `json:"card"`
	Agent string `json:"agent"`
	// remit's id of the run.
	Run  string `json:"run"`
	Path string `json:"path"`
	// A hook, or which setting, in words.
	What string `json:"what"`
	// What tells it from another that was left at the same path.
	Facts []string `json:"facts"`
}

// AuditEscalation is a step by which a holder gets more access.
type AuditEscalation struct {
	// The holder, or the agent whose cards' workers can take the step.
	From policy.Subject `json:"from"`
	// Whether only those workers gain by it.
	Workers bool `json:"workers"`
	Step    Step `json:"step"`
	// The holder at the end of the route, and a path that it has.
	To       policy.Subject `json:"to"`
	Path     string         `json:"path"`
	Writable bool           `json:"writable"`
	// Whether something in the path is excepted.
	Partly bool `json:"partly"`
}

// AuditGain is access that a holder did not have in the baseline.
type AuditGain struct {
	Holder   policy.Subject `json:"holder"`
	Path     string         `json:"path"`
	Writable bool           `json:"writable"`
	Via      string         `json:"via"`
	// How the holder has the path, or the one at the end of its route.
	Kind string `json:"kind"`
	// Whether something in the path is excepted.
	Partly bool `json:"partly"`
	// How many further paths, which were excepted together with this one, it stands for.
	Also int `json:"also"`
	// Whether it shows only when the grants are taken as enforced.
	AsIfEnforced bool `json:"asIfEnforced"`
	// What is new: path, write, route, or network for the commands of an agent that the kernel holds.
	What string `json:"what"`
	// The dotted config key that gives it, if one does; grants for the grants file.
	Setting string `json:"setting"`
}

// Step is a way to put work to others.
type Step struct {
	// What makes the step, such as send, spawn, card_text or instructions.
	Kind string `json:"kind"`
	// A name for those whom it leads to.
	Hub string `json:"hub"`
	// The tool or setting that makes the step.
	By string `json:"by"`
	// False when whoever does the work can only read.
	Writable bool `json:"writable"`
	// True when the grants' mayAsk permits it. Absent otherwise.
	Granted bool `json:"granted,omitzero"`
	// The one change that cuts it.
	Fix string `json:"fix"`
	// The dotted config key that allows it.
	Setting string `json:"setting"`
}
