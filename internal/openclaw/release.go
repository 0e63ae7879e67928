package openclaw

// Release holds what differs between the OpenClaw releases that remit knows.
type Release struct {
	Version      string
	DefaultModel string
	Tools        ToolCatalog
	Recipe       Recipe
	// KeyedRoster is true when agents.entries is accepted beside agents.list.
	KeyedRoster bool
}

// ToolCatalog is a release's knowledge of tool names. All of it is lower case.
type ToolCatalog struct {
	Aliases        map[string]string
	Groups         map[string][]string // keyed with the "group:" prefix
	Profiles       map[string][]string
	Confined       []string // tools that stay inside the sandbox
	Workboard      []string // with the workboard_ prefix
	SandboxAllow   []string // the default lists of the sandbox layer
	SandboxDeny    []string
	ImageTool      string   // what a non-empty sandbox list gains
	SubagentDeny   []string // denied to every subagent
	LeafDeny       []string // denied as well when the worker may not spawn
	LiftableDenial bool     // tools.subagents.tools.allow or alsoAllow lifts an entry of those two
}

// Recipe says how a release names and hashes its containers.
type Recipe struct {
	CreateArgsEpoch    string
	MountFormatVersion int
}
