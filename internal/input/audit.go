package input

import "github.com/remit/remit/internal/shell"

// AuditVersion is the version of [Audit] and of its JSON. Fields are only ever added within one.
const AuditVersion = 1

// Audit holds every fact about an installation on which a finding rests. As in [Gate], no
// key is ever absent, paths are canonical with forward slashes, and there is no secret.
type Audit struct {
	Version int         `json:"version"`
	Config  AuditConfig `json:"config"`
	// What must stand before a command in a fix, for it to act on this installation. Absent where nothing must.
	Shell shell.Shell `json:"shell,omitzero"`
	// The agents of the roster; none when the config does not load.
	Agents []AuditAgent `json:"agents"`
	// Every unarchived card, in groups with the same agent, workspace and stored authority.
	CardGroups []AuditCardGroup `json:"cardGroups"`
	// The unarchived boards that have a default workspace.
	Boards []AuditBoard `json:"boards"`
	// OpenClaw's containers, and any other that mounts a folder of this installation or a sensitive path.
	Containers []AuditContainer `json:"containers"`
	// The wb-* worktrees that exist on disk.
	Worktrees []AuditWorktree `json:"worktrees"`
	Plugin    AuditPlugin     `json:"plugin"`
	Grants    AuditGrants     `json:"grants"`
	// The agents that cards name and the roster lacks, with the defaults that they get.
	Unlisted []AuditAgent `json:"unlisted"`
	Gateway  AuditGateway `json:"gateway"`
	// The steps that lead to more access, found by following those of the access graph.
	Escalations []AuditEscalation `json:"escalations"`
	// What runs have left for Git to run on the host, and is still there.
	Planted []AuditPlanted `json:"planted"`
	// The day from which runs count as recent, as YYYY-MM-DD.
	UsedSince string `json:"usedSince"`
	// One entry for each agent and each unrestricted card that has had a recent run.
	Uses []AuditUse `json:"uses"`
	// What holders have that they did not have in the baseline.
	Gains []AuditGain `json:"gains"`
}

// AuditGrants says how the grants file stands. Where it is not counted, the agents and the gateway have no grants,
// but for what the kernel goes by.
type AuditGrants struct {
	// The agents that the file narrows while it is enforced.
	Bound []string `json:"bound"`
	// The agents whose access a mistake leaves in doubt.
	InDoubt []string `json:"inDoubt"`
	// Each mistake in the file, with its line.
	Mistakes []string `json:"mistakes"`
	// What keeps it from counting: absent, disabled, observing, unasked, outdated or not in force. Empty if nothing does.
	Obstacle string `json:"obstacle"`
	// The obstacle in words.
	Reason string `json:"reason"`
	// Whether a proposal is judged with no Gateway, and its plugin has the settings with which the baseline counted it.
	AsInBaseline bool `json:"asInBaseline"`
}

// AuditConfig describes the installation.
type AuditConfig struct {
	// The config file, which is the id of a subject of kind config.
	Path     string `json:"path"`
	StateDir string `json:"stateDir"`
	// Why OpenClaw would refuse its config; empty when it loads.
	Problem string `json:"problem"`
	// Why the card store cannot be read; empty when it can, or there is none.
	BoardProblem string `json:"boardProblem"`
	// on if OpenClaw loads Workboard or the board has cards, unused if neither, and off if the config forbids it.
	Workboard string `json:"workboard"`
	// The OpenClaw release whose rules apply.
	Release string `json:"release"`
}

// AuditPlace is a host path, with what lies above and below it.
type AuditPlace struct {
	// Where the stored spelling leads; empty when there is no path.
	Path string `json:"path"`
	// The spelling that was stored.
	Stored string `json:"stored"`
	// Whether the stored spelling is an absolute path.
	Absolute bool `json:"absolute"`
	// Whether a symlink lies on the way.
	Symlinked bool `json:"symlinked"`
	// The agents whose workspace is this path or contains it.
	InWorkspaceOf []string `json:"inWorkspaceOf"`
	// The agents whose workspace lies below this path.
	AboveWorkspaceOf []string `json:"aboveWorkspaceOf"`
	// The sensitive paths that are this one, or lie above or below it.
	Sensitive []AuditSensitivePath `json:"sensitive"`
}

// AuditSensitivePath is a path through which a holder could get more than a folder to work in.
type AuditSensitivePath struct {
	Path string `json:"path"`
	// home, credentials, system, socket or openclaw.
	Kind string `json:"kind"`
	// What it is, in words.
	What string `json:"what"`
	// The folders at or below it, inside which a workspace is an ordinary one.
	Except []string `json:"except"`
}

// AuditAgent is an agent with its resolved settings.
type AuditAgent struct {
	ID        string     `json:"id"`
	Workspace AuditPlace `json:"workspace"`
	// The agent's tools.fs.workspaceOnly, which binds the file tools and no others.
	WorkspaceOnly bool `json:"workspaceOnly"`
	// The channels on which tools.elevated.allowFrom admits a sender to this agent.
	ElevatedFor []string `json:"elevatedFor"`
	// The settings in effect, under the scope that the agent has. Its binds include its browser's.
	Sandbox Sandbox `json:"sandbox"`
	// The binds of the sandbox that can be parsed, and a workspaceRoot that is mounted and not the default.
	Binds []AuditMount `json:"binds"`
	// The tool policy that holds under the agent's own model and each fallback.
	Tools Tools `json:"tools"`
	// The checkout at the workspace.
	Git Git `json:"git"`
	// The folder in which its unsandboxed runs work, if it is not the workspace.
	Cwd AuditPlace `json:"cwd"`
	// The extra paths that its memory tools read.
	Memory []AuditPlace `json:"memory"`
	// Its subagents.allowAgents.
	MaySpawn []string `json:"maySpawn"`
	// Whether tools.exec refuses every command.
	ExecDenied bool `json:"execDenied"`
	// The runtimes that the config chooses for its model and the fallbacks. The id code-mode stands for
	// Code Mode with the Node executor, and its via is the model.
	Runtimes []Runtime `json:"runtimes"`
	// Those that it chooses for the subagents that it spawns.
	SubagentRuntimes []Runtime `json:"subagentRuntimes"`
	// Those of its heartbeats and scheduled jobs, and of conversations that are bound to a harness.
	SideRuntimes []Runtime `json:"sideRuntimes"`
	// One of its stored sessions for each distinct set of overrides.
	Sessions []AuditSession `json:"sessions"`
	// What the grants file says of it.
	Grants AgentGrants `json:"grants"`
}

// AuditMount is a host path inside a container.
type AuditMount struct {
	Source AuditPlace `json:"source"`
	// The path in the container.
	Target   string `json:"target"`
	Writable bool   `json:"writable"`
}

// AuditCardGroup is the cards that would run in the same place by the same authority.
type AuditCardGroup struct {
	Cards []AuditCard `json:"cards"`
	// The agent that would run them; empty when they name none and the roster has several.
	Agent string `json:"agent"`
	// Why their rows cannot be read; empty when they can.
	Problem string `json:"problem"`
	// The kind of their workspace: none, scratch, dir or worktree.
	Kind string `json:"kind"`
	// Their sourcePath, else their path. It is empty for the kinds none and scratch.
	Folder AuditPlace `json:"folder"`
	// Their path, where they have a sourcePath as well.
	Worktree  AuditPlace     `json:"worktree"`
	Authority AuditAuthority `json:"authority"`
	// Whether their status is done.
	Done bool `json:"done"`
	// Whether they name their agent, which puts its finished cards into their prompts.
	Assigned bool `json:"assigned"`
}

// AuditCard is what tells the cards of a group apart.
type AuditCard struct {
	ID     string   `json:"id"`
	Title  string   `json:"title"`
	Board  string   `json:"board"`
	Status string   `json:"status"`
	Labels []string `json:"labels"`
	// The state of its approval: none, valid, expired or changed.
	Approval string `json:"approval"`
}

// AuditAuthority is what was stamped on a card when its workspace was saved.
type AuditAuthority struct {
	// none, restricted or unrestricted.
	Kind     string       `json:"kind"`
	Roots    []AuditPlace `json:"roots"`
	Writable bool         `json:"writable"`
}

// AuditBoard is a board with a default workspace.
type AuditBoard struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Why its default cannot be read; empty when it can.
	Problem string `json:"problem"`
	// The default's folder, whatever its kind.
	Folder AuditPlace `json:"folder"`
}

// AuditContainer is a container as the engine describes it.
type AuditContainer struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// sandbox or browser for one of OpenClaw's, gateway for the Gateway's own, else other.
	Kind    string `json:"kind"`
	Running bool   `json:"running"`
	// Its session label; empty when it has none.
	Session string `json:"session"`
	// Whom that label names: worker, session, agent, shared or none.
	Serves string `json:"serves"`
	// The agent that it works for; empty when there is none.
	Agent string `json:"agent"`
	// The agents that the config sends to it, if its scope is shared.
	SharedBy []string `json:"sharedBy"`
	// Whether its engine is Podman.
	Podman bool `json:"podman"`
	// The unarchived card whose worker it serves; empty when there is none.
	Card string `json:"card"`
	// The session label that today's config gives a container of this name; empty when it gives none that name.
	ExpectedSession string `json:"expectedSession"`
	// Its hash label, else its registry row's; empty when there is no expected session.
	Hash string `json:"hash"`
	// The hash of today's settings; empty when there is no expected session or its recipe is unknown.
	ExpectedHash string `json:"expectedHash"`
	// Whether it could be compared with the config.
	Compared bool `json:"compared"`
	// The live settings beside the configured ones. Those that are equal may be left out.
	Settings []ContainerSetting `json:"settings"`
	Mounts   []AuditMount       `json:"mounts"`
	Network  string             `json:"network"`
	// This and the next three are read only for the kind sandbox.
	ReadOnlyRoot bool     `json:"readOnlyRoot"`
	Privileged   bool     `json:"privileged"`
	CapAdd       []string `json:"capAdd"`
	CapDrop      []string `json:"capDrop"`
}

// AuditWorktree is a Git worktree that OpenClaw made for a card.
type AuditWorktree struct {
	Path string `json:"path"`
	// The unarchived card for which it is named; empty when there is none.
	Card string `json:"card"`
	// That card's status.
	CardStatus string `json:"cardStatus"`
}

// AuditPlugin says whether the Gateway asks remit before a worker runs.
type AuditPlugin struct {
	// absent, unverified or in force.
	State string `json:"state"`
	// enforce or observe; empty when the plugin is absent.
	Mode string `json:"mode"`
	// The mode in the config, which the Gateway may not have taken up.
	ConfiguredMode string `json:"configuredMode"`
	// The settings in the config that turn it off, in words.
	DisabledBy []string `json:"disabledBy"`
	// The settings in the config that decide what it runs, and on what.
	Settings []string `json:"settings"`
	// Why the Gateway gave no proof.
	Failure AuditPluginFailure `json:"failure"`
	// Why it is not in force.
	Causes []string `json:"causes"`
	// What puts it in doubt, such as a change that the Gateway has not taken up.
	Doubts []string `json:"doubts"`
	// The digest of the rules that the Gateway applies; empty unless it is in force.
	PolicyDigest string `json:"policyDigest"`
	// The digest of the rules that this audit applies.
	ExpectedPolicyDigest string `json:"expectedPolicyDigest"`
	// The models whose runtime is not known to call the plugin.
	Ungated []AuditRunner `json:"ungated"`
	// The agents that the grants file binds, whether or not anything holds them to it.
	Bound []string `json:"bound"`
	// Whether the Gateway enforces, with a plugin that judges every session of those agents.
	HoldsGrants bool `json:"holdsGrants"`
	// What keeps the agents on the sandbox back end remit from working. Absent if nothing is known to.
	BackendObstacle AuditObstacle `json:"backendObstacle,omitzero"`
	// The ways in which they would get past their grants all the same.
	Gaps []Gap `json:"gaps"`
}

// AuditObstacle is a cause, in words, with the step that removes it.
type AuditObstacle struct {
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// AuditPluginFailure is the reason for which a Gateway did not prove that it asks remit.
type AuditPluginFailure struct {
	// unasked, not loaded, no verdicts or unknown version; empty if it gave proof, or there is nothing to ask about.
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// AuditRunner is a model of an agent, with the runtime on which it runs.
type AuditRunner struct {
	Agent   string `json:"agent"`
	Model   string `json:"model"`
	Runtime string `json:"runtime"`
}
