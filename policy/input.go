package policy

// InputVersion is the version of [Input] and of its JSON. Fields are only ever added within one.
const InputVersion = 1

// Input holds every fact on which a verdict rests. No key is ever absent: "none" is an empty
// string, an empty list or a named state. Paths are absolute and canonical, with forward slashes,
// unless a field says otherwise. It holds no secret.
type Input struct {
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
	Git       Git       `json:"git"`
	Engine    Engine    `json:"engine"`
	Container Container `json:"container"`
}

// Config describes the installation.
type Config struct {
	// Why OpenClaw would refuse its config; empty when it loads.
	Problem string `json:"problem"`
	// Why the operator's own rules cannot be used; empty when they can, or there are none.
	RulesProblem string `json:"rulesProblem"`
	// The OpenClaw release whose rules apply.
	Release string `json:"release"`
	// The release that the state names, when remit does not know it.
	UnknownRelease string `json:"unknownRelease"`
	// What the facts took from remit's own surroundings: variables, and the working directory.
	Ambient []string `json:"ambient"`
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
}

// StoredAuthority is what was stamped on a card when its workspace was saved.
type StoredAuthority struct {
	// none, restricted or unrestricted.
	Kind     string   `json:"kind"`
	Roots    []string `json:"roots"`
	Writable bool     `json:"writable"`
}

// Agent is the agent that would run the worker.
type Agent struct {
	// Empty when the card names none and the roster has several.
	ID string `json:"id"`
	// Whether the agent is in the roster.
	Listed    bool   `json:"listed"`
	Workspace string `json:"workspace"`
	// The config block in which to change this agent's sandbox settings; empty when it has none.
	SandboxKey Key `json:"sandboxKey"`
	// The config block in which to change this agent's tool settings; empty when it has none.
	ToolsKey Key `json:"toolsKey"`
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
	// The length of the allow list as OpenClaw counts it, which may be before groups are expanded.
	Size int `json:"size"`
	// The list to change so that this layer admits a tool.
	Admits Written `json:"admits"`
	// The alsoAllow list that extends the sandbox layer.
	Extends Written `json:"extends"`
	// The list to change so that this layer stops denying a tool.
	Denies Written `json:"denies"`
}

// JSON gives the input as the rules see it.
func (in Input) JSON() ([]byte, error) { return marshal(in) }

// anonymous leaves out what only tells cards apart. The built-in rules see no more than this,
// so cards with equal facts can share one evaluation.
func (in Input) anonymous() Input {
	in.Card.ID, in.Card.Title, in.Card.Board, in.Card.Labels = "", "", "", nil
	in.Session.Key = ""
	if in.Container.State == "absent" && !in.Container.Registered {
		in.Container.Name, in.Container.ExpectedSession = "", ""
	}
	return in
}
