package policy

// Host names the paths that a worker must not reach.
type Host struct {
	// The paths that OpenClaw keeps out of binds, as written and after symlinks.
	Blocked []string `json:"blocked"`
	// The files and folders that confine a worker, and the symlinks on the way to them.
	Protected []ProtectedPath `json:"protected"`
}

// ProtectedPath is a file or folder that confines a worker.
type ProtectedPath struct {
	Path string `json:"path"`
	// What it is, in words.
	What string `json:"what"`
}

// Git describes the checkout at the worker's folder.
type Git struct {
	// False unless the policy asked for these facts.
	Inspected bool `json:"inspected"`
	// The checkout that Git would use; empty when there is none.
	Root string `json:"root"`
	// What .git in the worker's folder is: none, directory, file, symlink or other.
	DotGit string `json:"dotGit"`
	// Everything in the metadata that leads to another path.
	Pointers []GitPointer `json:"pointers"`
	// Why the metadata cannot be read; empty when it can.
	Problem string `json:"problem"`
}

// GitPointer is one way in which Git metadata leads to a path.
type GitPointer struct {
	Via    string `json:"via"`
	Target string `json:"target"`
}

// Engine says what the container engine answered.
type Engine struct {
	// unasked, answered or failed.
	State    string `json:"state"`
	Endpoint string `json:"endpoint"`
	// Why the engine did not answer.
	Problem      string `json:"problem"`
	ImagePresent bool   `json:"imagePresent"`
}

// Container is the container that OpenClaw would use for the worker.
type Container struct {
	Name string `json:"name"`
	// unasked, absent, running or stopped.
	State string `json:"state"`
	// The hash of today's settings; empty when there is no container or its recipe is unknown.
	ExpectedHash string `json:"expectedHash"`
	// Whether the container was made by a recipe that remit does not know.
	UnknownRecipe bool `json:"unknownRecipe"`
	// The container's hash label, else its registry row's.
	Hash string `json:"hash"`
	// The session label that this worker's container must carry.
	ExpectedSession string `json:"expectedSession"`
	Session         string `json:"session"`
	// Whether OpenClaw's registry has a row for the container.
	Registered bool `json:"registered"`
	// The time since the registry row was last used.
	IdleSeconds int64 `json:"idleSeconds"`
	// The live settings beside the configured ones. Those that are equal may be left out.
	Settings []ContainerSetting `json:"settings"`
	// The running containers, other than this agent's, that can write in the worker's folder.
	Neighbors []Neighbor `json:"neighbors"`
}

// ContainerSetting is one property of a container, with both values in the same normal form.
type ContainerSetting struct {
	Name     string `json:"name"`
	Expected string `json:"expected"`
	Live     string `json:"live"`
}

// Neighbor is a container with a writable mount that is, contains or lies inside a worker's folder.
type Neighbor struct {
	Name string `json:"name"`
	// The agent that its session label names; empty when there is none.
	Agent string `json:"agent"`
	// Whether it is the container in which the Gateway runs.
	Gateway bool `json:"gateway"`
	// The mount's source, canonical.
	Path string `json:"path"`
}
