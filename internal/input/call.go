package input

import "github.com/remit/remit/internal/shell"

// CallVersion is the version of [Call] and of its JSON. Fields are only ever added within one.
const CallVersion = 1

// Call holds every fact on which the verdict on a session's tool call rests. As in [Gate], no key is
// ever absent. It holds no token and no file's content.
type Call struct {
	Version int      `json:"version"`
	Call    ToolCall `json:"call"`
	Run     CallRun  `json:"run"`
	// What must stand before a command in a fix, for it to act on this installation. Absent where nothing must.
	Shell shell.Shell `json:"shell,omitzero"`
	// The run's card as it is now. Its state is none for a session that has no card.
	Card CallCard `json:"card"`
	// The same card when the run began.
	Began CallCard `json:"began"`
	// The gate's verdict on the card now. With no card there is none, and it neither allows nor has codes.
	Verdict CallVerdict `json:"verdict"`
	// The paths that the session holds, as the model of access gives them.
	Held []HeldPath `json:"held"`
	// What the call's parameters name, from which the policy tells its targets.
	Related CallRelated `json:"related"`
}

// ToolCall is one tool call.
type ToolCall struct {
	// Empty when the question is only whether the run may go on.
	Tool string `json:"tool"`
	// OpenClaw's mark on a special tool: code_mode_exec for the exec that runs JavaScript. Otherwise empty.
	Kind string `json:"kind"`
	// What the tool can get at, as in an audit; empty for a tool that remit does not know.
	Class string `json:"class"`
	// The tool's entry in the table of tools. Its name is empty for a tool that remit does not know.
	Entry Tool `json:"entry"`
	// The parameter id, which names a card for Workboard's tools.
	Card string `json:"card"`
	// The parameter command.
	Command string `json:"command"`
	// The host paths that a file tool may open: as written, as OpenClaw repairs them, and where links lead.
	Paths []string `json:"paths"`
	// The same paths, with what the call would do to each.
	Files []CallFile `json:"files"`
	// The cards and sessions to which it would pass text or work.
	Targets []CallTarget `json:"targets"`
	// The values of the parameters by which it could get past the grants. They are gathered only for a bound agent.
	Options []CallOption `json:"options"`
}

// CallFile is one of a call's paths.
type CallFile struct {
	Path string `json:"path"`
	// Whether the call would write it. Otherwise it reads it.
	Written bool `json:"written"`
	// Whether a name of the call ends at this very path of the host. It is false for a spelling that leads on
	// through a link, for another name of a hard link, and for a place that exists only in a sandbox.
	Opened bool `json:"opened"`
	// Whether it is opened to be read, and lies in a folder that has a SKILL.md.
	InSkill bool `json:"inSkill"`
	// Whether that folder is one of a package of OpenClaw's, of a plugin, of the skills for every agent, or of those that
	// this agent has learnt.
	InInstalledSkill bool `json:"inInstalledSkill"`
	// The folder of the documentation that came with OpenClaw, if it lies there and is opened to be read; else empty.
	Manual string `json:"manual"`
	// The path itself if it is a folder, and otherwise the one that it lies in.
	Folder string `json:"folder"`
	// The protected paths at and above it. They are gathered only where there is a grants file.
	Protected []AuditSensitivePath `json:"protected"`
	// The paths of the grants file's list never that are at or above it.
	Never []string `json:"never"`
	// The workspaces of other agents in which it would be written, by an agent that the grants bind.
	Workspaces []AgentWorkspace `json:"workspaces"`
	// Whether it is among the files that were attached to the session when it was spawned.
	Attached bool `json:"attached"`
	// Whether it is one of the system's files, which a sandbox of the back end remit shows to its session.
	System bool `json:"system"`
}

// CallRelated holds the cards and agents that a call's parameters name, and the cards that are related to those.
type CallRelated struct {
	// The agent that it names; empty when there is none.
	Agent string `json:"agent"`
	// The agent of the session that it names; empty when there is none, or its key does not say.
	SessionAgent string `json:"sessionAgent"`
	// Every agent that it names, and those of the scheduled job and of the job's session that it names.
	NamedAgents []string `json:"namedAgents"`
	// Every session that it names by a key or an id.
	Sessions []RelatedSession `json:"sessions"`
	// Whether it names a session by its label.
	ByLabel bool `json:"byLabel"`
	// The parameter action.
	Action string `json:"action"`
	// Whether it chooses a folder or a project for a new session.
	ChoosesFolder bool `json:"choosesFolder"`
	// The parameter runtime.
	Runtime string `json:"runtime"`
	// The parameter status, in lower case.
	Status string `json:"status"`
	// The agent that it names for each card into which it would split another.
	ChildAgents []string      `json:"childAgents"`
	Cards       []RelatedCard `json:"cards"`
	// The settings of each agent above, of the run's own, and of the one for unassigned cards.
	Agents []RelatedAgent `json:"agents"`
	// The agent that takes a card which names none; empty when the roster has several.
	UnassignedAgent string `json:"unassignedAgent"`
	// Whether Workboard enforces a card's stored authority.
	WorkspaceAuthority bool `json:"workspaceAuthority"`
}

// RelatedSession is a session that a call names.
type RelatedSession struct {
	// Empty when the name does not say.
	Agent string `json:"agent"`
	// card for a card's worker, harness for one of ACP, subagent, chat for any other, or unknown.
	Kind string `json:"kind"`
	// parent if it spawned the caller, child if the caller spawned it, or sender if its message began the caller's
	// turn. Otherwise empty. OpenClaw keeps these facts, and no tool can set them.
	Relation string `json:"relation"`
}

// RelatedCard is a stored card. For the relations child and same_agent, one stands for all that have
// the same agent, workspace and authority, and the run's own card is left out.
type RelatedCard struct {
	// named by a parameter; session, if its worker's session is; linked, if a split would make it a child; child, if
	// it is an open child of the card in the parameter id; or same_agent, if it is an open card of a named agent or of
	// a named card's.
	Relation string `json:"relation"`
	ID       string `json:"id"`
	// Empty when it names none.
	Agent     string          `json:"agent"`
	Status    string          `json:"status"`
	Authority StoredAuthority `json:"authority"`
}

// RelatedAgent is an agent, with the settings that say where its sessions work.
type RelatedAgent struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	// Its sandbox's mode.
	Mode            string `json:"mode"`
	WorkspaceAccess string `json:"workspaceAccess"`
	// Whether the roster has it.
	Listed bool `json:"listed"`
}

// CallTarget is a card or a session.
type CallTarget struct {
	// card or session.
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Empty when it cannot be told.
	Agent string `json:"agent"`
	// Whether it would work in a sandbox.
	Sandboxed bool `json:"sandboxed"`
	// Whether the call chooses its folder or its runtime.
	Steered bool `json:"steered"`
	// A card's stored authority. A session's is its agent's workspace if it is sandboxed.
	Authority StoredAuthority `json:"authority"`
	// Who would do the work: card, new card, sessions for the agent's own, subagent for one of the caller's, harness
	// for one of ACP, instructions for all that read a file of the agent's workspace, or any for a session that
	// cannot be told.
	Route string `json:"route"`
	// Whether the call answers the caller's parent, or the session whose message began its turn.
	Answers bool `json:"answers"`
	// Whether it and all to whom it could pass the work reach no more than the caller, or may be asked by it.
	Cleared bool `json:"cleared"`
	// The agent that reaches more, where the target only has a way to it. Otherwise empty.
	Through string `json:"through"`
	// Whether the caller or the target has the folder that the call chooses, or it chooses none.
	OpensFolder bool `json:"opensFolder"`
}

// CallRun is the run that makes the call.
type CallRun struct {
	Agent string `json:"agent"`
	// Who dispatched it.
	Caller string `json:"caller"`
	// The folder in which it works.
	Folder string `json:"folder"`
	// The authority with which it began. Its kind is none for a session that has no card.
	Authority StoredAuthority `json:"authority"`
	Sandboxed bool            `json:"sandboxed"`
	// Whether a sandbox or tools.fs.workspaceOnly binds it.
	Confined bool `json:"confined"`
	// Whether its sandbox is on remit's own back end. Absent otherwise.
	OnKernel bool `json:"onKernel,omitzero"`
	// Whether a command could leave that sandbox, or it has all of the host. Absent otherwise.
	ShellRoams bool `json:"shellRoams,omitzero"`
	// Whether the grants bind its agent.
	Bound bool `json:"bound"`
	// Whether its agent has an entry in the grants file.
	Listed bool `json:"listed"`
	// The mistake in that file which leaves its agent in doubt; empty when there is none.
	GrantsProblem string `json:"grantsProblem"`
	// What its settings leave open past the grants, as the model of access gives it.
	Unbounded Unbounded `json:"unbounded"`
	// The config files and hook folders that the checkout in its folder names.
	GitFiles []string `json:"gitFiles"`
	// Whether Code Mode would keep its JavaScript off the host, by every config that the run has seen.
	CodeIsolated bool `json:"codeIsolated"`
	// The statuses that it has itself given its card, or has just asked for.
	Moves []string `json:"moves"`
	// Whether it has just asked to give its card up, as by completing it, or has done so.
	Closing bool `json:"closing"`
}

// CallCard is what ties a card to a run.
type CallCard struct {
	ID     string   `json:"id"`
	Title  string   `json:"title"`
	Board  string   `json:"board"`
	Labels []string `json:"labels"`
	// Its status, or archived, or deleted. It is none for a session that has no card.
	State string `json:"state"`
	// Its agent as stored.
	Agent string `json:"agent"`
	// When it was claimed, in Unix milliseconds; 0 if it has no claim, or another run's.
	ClaimedAt int64 `json:"claimedAt"`
	// The kind of its workspace and its folder, as stored.
	Workspace string `json:"workspace"`
	// Its authority, as stored.
	Authority StoredAuthority `json:"authority"`
}

// CallVerdict is the gate's verdict, in short.
type CallVerdict struct {
	Allow bool `json:"allow"`
	// The codes of its reasons.
	Codes []string `json:"codes"`
}
