// Package release holds, as data, what differs between the releases of OpenClaw.
package release

// Release holds what differs between the OpenClaw releases that remit knows. Each is a file in data/.
// Its maps and lists may be shared, and must not be changed.
type Release struct {
	Version       string
	SchemaVersion int // of the shared database
	// AgentSchemaVersion is that of an agent's database. A release opens neither kind at a higher version.
	AgentSchemaVersion int

	// WorkspaceAuthority is true when Workboard stores a card's authority and enforces it at dispatch.
	WorkspaceAuthority bool
	// StopsAtRefusedCard is true when a dispatch tries no other card of an agent whose first ready card cannot start.
	StopsAtRefusedCard bool
	// Backends are the sandbox backends that confine a worker, as [Sandbox.Backend] spells them.
	Backends     []string
	FoldsBackend bool // the backend's name is read in any case
	PortableEnv  bool // docker.env takes only portable names and one-line values
	Recipe       Recipe
	Tools        ToolCatalog

	// ClassifiedPlugins are the bundled plugins that have no tool, or only those in the table of tools.
	ClassifiedPlugins string
	// CatalogProviders are the built-in model providers, less those for a server of the user's own.
	// A catalog describes their models, even where the config does so too. Spaces separate the names of both lists.
	CatalogProviders string
	// PeerMessages is the default of tools.agentToAgent.enabled.
	PeerMessages bool

	// KeyedRoster is true when agents.entries is accepted beside agents.list.
	KeyedRoster bool
	// RosterOwnership is true when several agents need agents.ownership or a marked default.
	// Without it there is always a default agent: the marked one, else the first.
	RosterOwnership  bool
	WorkspaceInState bool // the default workspace follows the state directory

	DefaultModel      string
	ModelAliases      map[string]string // by model: the alias that it gets if the config lists it without one
	MaxSpawnDepth     int
	SessionVisibility string
	SessionTable      string // empty where sessions are kept in a JSON file
	QualifiesSessions bool   // a session key that names no agent is stored under its agent
	// NodeCodeMode is true when Code Mode is automatic unless it is set, and runs in Node unless QuickJS is chosen.
	NodeCodeMode bool
	// OwnSandboxMedia is true when a reply can attach nothing from the sandbox of another session.
	OwnSandboxMedia bool
	// LoadsPluginsLive is true when a running Gateway is known to load a new plugin. Others set out to restart
	// themselves, and can drop that, and with it the whole change of the config.
	LoadsPluginsLive bool

	// Alike are the other releases that the state fits, whose config keys are accepted too.
	Alike []string
	// StandIn is set when these rules serve for another release, which may know more keys.
	StandIn bool
}

// ToolCatalog is a release's knowledge of tool names. All of it is lower case.
type ToolCatalog struct {
	Core           []string
	Bundled        map[string][]string // by plugin
	MediaFolders   []string            // those of the state directory from which media tools may read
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
	// Init is true when containers are created with --init.
	Init bool
	// WorkspaceScoped is true when the scope key names the workspace, and the slug is a hash of it.
	WorkspaceScoped bool
	// ManagedMounts is true when the hash covers every mount, and not only those of skills.
	ManagedMounts bool
	// WritableScratch is true when, under workspace access "none", the container can write its own folder.
	WritableScratch bool
	// Attachments is true when a session that was given files has a container of its own, which mounts them.
	Attachments bool
	// LibrarySkills is true when a session that pins skills from the library has a container of its own.
	LibrarySkills bool
	// PodmanRuntime is the version in the hash of a Podman container. It is empty without that backend.
	PodmanRuntime string
	// SecretEnvNames are the docker.env names, in upper case, that look secret whatever their ending.
	SecretEnvNames []string
}
