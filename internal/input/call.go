package input

// CallVersion is the version of [Call] and of its JSON. Fields are only ever added within one.
const CallVersion = 1

// Call holds every fact on which the verdict on a worker's tool call rests. As in [Gate], no key is
// ever absent. It holds no token and no file's content.
type Call struct {
	Version int      `json:"version"`
	Call    ToolCall `json:"call"`
	Run     CallRun  `json:"run"`
	// The run's card as it is now.
	Card CallCard `json:"card"`
	// The same card when the run began.
	Began CallCard `json:"began"`
	// The gate's verdict on the card now.
	Verdict CallVerdict `json:"verdict"`
}

// ToolCall is one tool call.
type ToolCall struct {
	// Empty when the question is only whether the run may go on.
	Tool string `json:"tool"`
	// OpenClaw's mark on a special tool: code_mode_exec for the exec that runs JavaScript. Otherwise empty.
	Kind string `json:"kind"`
	// What the tool can get at, as in an audit; empty for a tool that remit does not know.
	Class string `json:"class"`
	// The parameter id, which names a card for Workboard's tools.
	Card string `json:"card"`
	// The parameter command.
	Command string `json:"command"`
	// The host paths that a file tool may open: as written, as OpenClaw repairs them, and where links lead.
	Paths []string `json:"paths"`
	// The cards and sessions to which it would pass text or work.
	Targets []CallTarget `json:"targets"`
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
}

// CallRun is the run that makes the call.
type CallRun struct {
	Agent string `json:"agent"`
	// Who dispatched it.
	Caller string `json:"caller"`
	// The folder in which it works.
	Folder string `json:"folder"`
	// The authority with which it began.
	Authority StoredAuthority `json:"authority"`
	Sandboxed bool            `json:"sandboxed"`
	// Whether a sandbox or tools.fs.workspaceOnly binds it.
	Confined bool `json:"confined"`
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
	// Its status, or archived, or deleted.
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
