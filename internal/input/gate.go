// Package input holds the facts that the policy is asked about, as the rules see them under `input`.
// Their JSON is a contract with the rules that operators write, and the schemas are made from these types.
package input

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/shell"
)

// GateVersion is the version of [Gate] and of its JSON. Fields are only ever added within one.
const GateVersion = 1

// Gate holds every fact on which a verdict rests. No key is ever absent: "none" is an empty
// string, an empty list or a named state. Paths are absolute and canonical, with forward slashes,
// unless a field says otherwise. It holds no secret.
type Gate struct {
	Version int `json:"version"`
	// True when the Gateway is asking about a worker that it is starting.
	Starting  bool      `json:"starting"`
	Config    Config    `json:"config"`
	Caller    Caller    `json:"caller"`
	Card      Card      `json:"card"`
	Agent     Agent     `json:"agent"`
	Session   Session   `json:"session"`
	Sandbox   Sandbox   `json:"sandbox"`
	Tools     Tools     `json:"tools"`
	Host      Host      `json:"host"`
	Exposure  Exposure  `json:"exposure"`
	Git       Git       `json:"git"`
	Engine    Engine    `json:"engine"`
	Container Container `json:"container"`
	Dispatch  Dispatch  `json:"dispatch"`
	// The runtimes that the config or the session chooses for the worker's model and its fallbacks.
	Runtimes []Runtime `json:"runtimes"`
	CodeMode CodeMode  `json:"codeMode"`
	// Absent where there is no grants file, unless the kernel holds the agent.
	Grants CardGrants `json:"grants,omitzero"`
	// Absent unless the kernel would hold the worker, whatever authority its card has.
	HeldBy Hold `json:"heldBy,omitzero"`
	// What must stand before a command in a fix, for it to act on this installation. Absent where nothing must.
	Shell shell.Shell `json:"shell,omitzero"`
}

// Hold is what keeps a worker to some paths, as the model of access gives it.
type Hold struct {
	// kernel.
	Kind  string     `json:"kind"`
	Paths []HeldPath `json:"paths"`
	// Whether its commands have the host's network.
	Network bool `json:"network"`
}

// Caller is whoever dispatches the card.
type Caller struct {
	// operator.admin, operator.write, operator.read, agent, or unknown when the Gateway does not say.
	Kind string `json:"kind"`
	// The calling agent's id.
	Agent string `json:"agent"`
	// An operator's: those of all agents. An agent's: its own, if it is in the roster.
	Workspaces []string `json:"workspaces"`
	// The calling agent's sandbox mode.
	SandboxMode string `json:"sandboxMode"`
	// The calling agent's access to its workspace from a sandbox.
	WorkspaceAccess string `json:"workspaceAccess"`
	// The calling agent's tools.fs.workspaceOnly.
	WorkspaceOnly bool `json:"workspaceOnly"`
}

// Card is the Workboard card as stored.
type Card struct {
	ID     string   `json:"id"`
	Title  string   `json:"title"`
	Board  string   `json:"board"`
	Labels []string `json:"labels"`
	// Why the row cannot be read; empty when it can.
	Problem   string          `json:"problem"`
	Workspace Workspace       `json:"workspace"`
	Authority StoredAuthority `json:"authority"`
	Approval  Approval        `json:"approval"`
}

// Approval is a person's consent to the card as it was.
type Approval struct {
	// none, valid, expired or changed.
	State    string `json:"state"`
	Approver string `json:"approver"`
	Reason   string `json:"reason"`
	// In RFC 3339; empty when there is none.
	ExpiresAt string `json:"expiresAt"`
}

// Workspace is where a card asks its worker to run.
type Workspace struct {
	// none, scratch, dir or worktree.
	Kind string `json:"kind"`
	// The card's sourcePath, else its path, as stored.
	Source string `json:"source"`
	// Whether the source is an absolute path.
	Absolute bool `json:"absolute"`
	// Where the source leads; empty when there is none.
	Path string `json:"path"`
	// For a card with no workspace, the path of its board's default one.
	BoardDefault string `json:"boardDefault"`
}

// JSON gives the input as the rules see it.
func (in Gate) JSON() ([]byte, error) { return json.Marshal(in, jsontext.AllowInvalidUTF8(true)) }
