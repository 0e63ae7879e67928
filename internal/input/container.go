package input

// Engine says what the container engine answered.
type Engine struct {
	// unasked, answered or failed.
	State    string `json:"state"`
	Endpoint string `json:"endpoint"`
	// Why the engine did not answer.
	Problem      string `json:"problem"`
	ImagePresent bool   `json:"imagePresent"`
	// Whether the release has no Podman backend.
	NoPodman bool `json:"noPodman"`
	// Whether the engine is a Podman that runs as an ordinary user.
	Rootless bool `json:"rootless"`
	// The flags that a Gateway in a container needs, when no path map is given.
	MissingPathMap string `json:"missingPathMap"`
}

// Container is the container that OpenClaw would use for the worker.
type Container struct {
	Name string `json:"name"`
	// The engine's id for it; empty when there is none.
	ID string `json:"id"`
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
	// The user that OpenClaw would ask Podman for; empty when it asks for none, and on Docker.
	User string `json:"user"`
	// The paths in a Podman container over which the config mounts something; empty on Docker.
	Targets []string `json:"targets"`
	// Whether its image's name has since been given to another image. Never so for the container of a run in progress.
	ImageRebuilt bool `json:"imageRebuilt"`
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
	// The agents that the config sends to it, if its scope is shared, with commas between them.
	SharedBy string `json:"sharedBy"`
	// Whether it is the container in which the Gateway runs.
	Gateway bool `json:"gateway"`
	// The mount's source, canonical.
	Path string `json:"path"`
}
