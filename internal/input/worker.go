package input

import "github.com/remit/remit/policy"

// Agent is the agent that would run the worker.
type Agent struct {
	// Empty when the card names none and the roster has several.
	ID string `json:"id"`
	// Whether the agent is in the roster.
	Listed    bool   `json:"listed"`
	Workspace string `json:"workspace"`
	// True if the config spells the workspace through a symlink. Absent otherwise.
	WorkspaceLinked bool `json:"workspaceLinked,omitzero"`
	// The enabled hook keys under which the Gateway would load a hook from this workspace.
	HookKeys []string `json:"hookKeys"`
	// The config block in which to change this agent's sandbox settings; empty when it has none.
	SandboxKey policy.Key `json:"sandboxKey"`
	// The config block in which to change this agent's tool settings; empty when it has none.
	ToolsKey policy.Key `json:"toolsKey"`
}

// Session is the worker's session, with the overrides that OpenClaw has stored for it.
type Session struct {
	Key string `json:"key"`
	// Why the stored overrides cannot be read; empty when they can, or there are none.
	Problem     string `json:"problem"`
	ExecHost    string `json:"execHost"`
	ExecNode    string `json:"execNode"`
	SandboxMode string `json:"sandboxMode"`
	Sandbox     string `json:"sandbox"`
}

// Runtime is a choice of what executes a worker's turns.
type Runtime struct {
	// Such as openclaw, codex, claude-cli or acp.
	ID string `json:"id"`
	// What chooses it: a config key, a model or the stored session.
	Via string `json:"via"`
}

// CodeMode says whether the worker's own JavaScript may run in the Gateway's process, under the Node executor.
type CodeMode struct {
	// The models with which it may. A model that remit cannot judge is among them.
	Models []string `json:"models"`
	// The agent's own tools.codeMode; empty when QuickJS cannot be chosen there.
	Key policy.Key `json:"key"`
	// true, false or auto, when that setting is written so and not as an object.
	Shorthand string `json:"shorthand"`
}

// Sandbox holds the agent's resolved settings, as they would be under scope "session".
type Sandbox struct {
	Mode            string   `json:"mode"`
	Backend         string   `json:"backend"`
	Scope           string   `json:"scope"`
	WorkspaceAccess string   `json:"workspaceAccess"`
	Image           string   `json:"image"`
	Network         string   `json:"network"`
	ReadOnlyRoot    bool     `json:"readOnlyRoot"`
	CapDrop         []string `json:"capDrop"`
	// The names of the dangerouslyAllow… flags that are true.
	Overrides []string `json:"overrides"`
	Binds     []Bind   `json:"binds"`
	// The config lists from which the binds come.
	BindLists []Written `json:"bindLists"`
	// The global tools.elevated.enabled: on, off or unset.
	ElevatedGlobal string `json:"elevatedGlobal"`
	// The agent's tools.elevated.enabled: on, off or unset.
	ElevatedAgent string `json:"elevatedAgent"`
	// The channels on which the allowFrom lists, global and the agent's, admit a sender to elevated commands.
	ElevatedFor []string `json:"elevatedFor"`
	// The agent's tools.exec.host, else the global one, else auto.
	ExecHost    string `json:"execHost"`
	HostBrowser bool   `json:"hostBrowser"`
	// The value of agents.defaults.sandbox.sessionToolsVisibility.
	SessionTools string `json:"sessionTools"`
	// The value of tools.sessions.visibility.
	SessionVisibility string `json:"sessionVisibility"`
}

// Bind is one configured bind mount.
type Bind struct {
	// As written in the config.
	Spec string `json:"spec"`
	// The host path, cleaned but with its symlinks; empty when the spec cannot be parsed.
	Source string `json:"source"`
	// Where the source leads.
	Resolved string `json:"resolved"`
	// The path in the container.
	Target   string `json:"target"`
	Writable bool   `json:"writable"`
}

// Tools is the worker's tool policy. A tool must pass every layer.
type Tools struct {
	// The tools that are built into OpenClaw, and come from no plugin.
	Core []string `json:"core"`
	// The tools that stay inside a sandbox.
	Confined  []string    `json:"confined"`
	Workboard []string    `json:"workboard"`
	Layers    []ToolLayer `json:"layers"`
}

// ToolLayer is one layer of tool policy, with names normalized and groups expanded.
type ToolLayer struct {
	// profile, provider profile, global, global provider, agent, agent provider, sandbox, subagent or inherited.
	Name string `json:"name"`
	// Empty lets every name through.
	Allow []string `json:"allow"`
	Deny  []string `json:"deny"`
	// The entries that ask for optional tools, which are those of allow that someone wrote.
	Asks []string `json:"asks"`
	// The length of the allow list as OpenClaw counts it, which may be before groups are expanded.
	Size int `json:"size"`
	// The list to change so that this layer admits a tool.
	Admits Written `json:"admits"`
	// The alsoAllow list that extends the sandbox layer.
	Extends Written `json:"extends"`
	// The list to change so that this layer stops denying a tool.
	Denies Written `json:"denies"`
}

// Written is a list in OpenClaw's config, with the entries that it has in effect.
type Written struct {
	// Empty when no config change can alter the list.
	Key     policy.Key `json:"key"`
	Entries []string   `json:"entries"`
}
