package sandbox

import "time"

// Report sets the container that OpenClaw would use for a session beside what was observed.
type Report struct {
	AgentID    string `json:"agentId"`
	SessionKey string `json:"sessionKey"`
	Release    string `json:"release"` // the OpenClaw release whose rules were used

	// What the config leads to. These need no engine.
	ContainerName string  `json:"containerName"`
	ConfigHash    string  `json:"configHash"`
	ScopeKey      string  `json:"scopeKey"` // the value of the container's session label
	Image         string  `json:"image"`
	User          string  `json:"user"`
	Mounts        []Mount `json:"mounts"`
	Backend       string  `json:"backend"` // such as "docker" or "podman"
	// SharedBy lists the agents that the config sends to this container, if its scope is shared.
	SharedBy []string `json:"sharedBy,omitempty"`

	Engine   Engine       `json:"engine"`
	Live     *Container   `json:"live"`     // nil if there is none, or the engine did not answer
	Registry *RegistryRow `json:"registry"` // nil if OpenClaw recorded none
	// Stale is true when the live container's hash (its label, else the registry's) is absent or
	// not ConfigHash. It is false when neither the release nor the kind of the hash is known.
	Stale bool `json:"stale"`
	// Settings are the live container's real ones, field by field; empty if there is none.
	Settings []Setting `json:"settings"`
	// Drifted is true when one of the Settings differs.
	Drifted bool `json:"drifted"`
	// Recreate is the shell command that removes the live container, after which OpenClaw makes a
	// new one at the next start. It is empty if there is none.
	Recreate string `json:"recreate"`
	// Notes are for people: what was assumed, or could not be checked.
	Notes []string `json:"notes"`
}

// Setting is one property of a container. The values are for people, and equal exactly when the
// container has the property as OpenClaw would have set it.
type Setting struct {
	Name     string `json:"name"`
	Expected string `json:"expected"`
	Live     string `json:"live"`
}

// Mount is a path of the host inside a container.
type Mount struct {
	Source   string `json:"source"`
	Target   string `json:"target"`
	Writable bool   `json:"writable"`
}

// Engine is what the container engine said.
type Engine struct {
	Endpoint string `json:"endpoint"` // empty if it was not asked
	Answered bool   `json:"answered"`
	ImageID  string `json:"imageId"` // of the configured image; empty if the engine lacks it
}

// Container is a container that exists.
type Container struct {
	ID         string  `json:"id"`
	Running    bool    `json:"running"`
	Status     string  `json:"status"`
	ConfigHash string  `json:"configHash"` // from its label; empty if it has none
	ScopeKey   string  `json:"scopeKey"`   // likewise
	Image      string  `json:"image"`
	ImageID    string  `json:"imageId"`
	User       string  `json:"user"`
	Mounts     []Mount `json:"mounts"`
}

// RegistryRow is OpenClaw's own record of a container.
type RegistryRow struct {
	ConfigHash string    `json:"configHash"`
	ScopeKey   string    `json:"scopeKey"`
	Image      string    `json:"image"`
	LastUsedAt time.Time `json:"lastUsedAt,omitzero"`
}
