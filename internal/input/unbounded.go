package input

// CallOption is one value of a parameter by which a call could get past the grants.
type CallOption struct {
	// As the table of tools names it.
	Param string `json:"param"`
	// string, boolean, number, object, or list for each item of one.
	Type string `json:"type"`
	// The value, trimmed; empty for an object.
	Text string `json:"text"`
	// For a model, the ids of the runtimes that it would bring, and that the agent's own models do not.
	Runtimes []string `json:"runtimes"`
	// For the id of a scheduled job, whether that job runs a command or a script.
	RunsCode bool `json:"runsCode"`
}

// Unbounded is what a bound session must be refused. It is empty for any other.
type Unbounded struct {
	// The kinds of exit that lead past the grants in this session, and not in every one.
	Exits []OpenExit `json:"exits"`
	// Patterns for the tools of the MCP servers on other machines.
	RemoteTools []string `json:"remoteTools"`
	// Names and patterns of tools on the host, which one of those patterns might match too.
	HostTools []string `json:"hostTools"`
}

// OpenExit is a kind of exit, with the grants that would close it.
type OpenExit struct {
	Kind string `json:"kind"`
	// Empty unless grants of paths would.
	Lacks []NeededPath `json:"lacks"`
}

// NeededPath is a folder of which a tool uses all, whatever a call names.
type NeededPath struct {
	Path     string `json:"path"`
	Writable bool   `json:"writable"`
}
