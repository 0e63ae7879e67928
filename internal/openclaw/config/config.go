// Package config resolves each agent's settings from a valid config, as a release of OpenClaw does. Start with [Load].
package config

import (
	"cmp"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configschema"
	"github.com/remit/remit/internal/openclaw/plugins"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Config is the part of OpenClaw's config that remit uses, with includes and variables resolved.
type Config struct {
	*configdoc.Document
	Plugins *plugins.Set

	Roster []Agent // in the order written; never empty
	Tools  Tools   // the global block

	MaxSpawnDepth       int    // defaulted by release
	SessionVisibility   string // tools.sessions.visibility, defaulted by release
	SandboxSessionTools string // agents.defaults.sandbox.sessionToolsVisibility, default "spawned"
	UnassignedAgent     string // the agent of a card that names none; empty when that is ambiguous
	Owner               string // the agent that gets the default workspace itself, if any

	state   statedir.State
	release release.Release
}

// Load reads the config of a state directory as the release would.
// An absent file means {}. Every error is a [*configdoc.Error].
func Load(state statedir.State, r release.Release) (*Config, error) {
	doc, fault := configdoc.Read(state)
	if fault != nil {
		return nil, fault
	}
	if fault := configschema.Validate(doc.Root, r); fault != nil {
		return nil, fault
	}
	c := &Config{Document: doc, Plugins: plugins.New(doc.Root, state, r), state: state, release: r}
	defaults := c.Root.Get("agents", "defaults")
	c.Tools = toolsOf(c.Root.Get("tools"))
	c.MaxSpawnDepth = int(defaults.Get("subagents", "maxSpawnDepth").NumberOr(float64(r.MaxSpawnDepth)))
	c.SessionVisibility = cmp.Or(c.Root.Get("tools", "sessions", "visibility").Text(), r.SessionVisibility)
	c.SandboxSessionTools = cmp.Or(defaults.Get("sandbox", "sessionToolsVisibility").Text(), "spawned")
	c.resolveRoster()
	return c, nil
}

// Agent is one agent's settings, resolved against the defaults.
type Agent struct {
	ID     string // normalized
	Listed bool   // in the roster; an agent outside it gets the defaults
	// Key is where the agent's entry is written, such as agents.entries.a or agents.list[0].
	// It is nil for an agent that has no entry, the implicit "main" included.
	Key       configdoc.Key
	Workspace string // absolute, with its symlinks kept
	Model     string // provider/model, defaulted by release
	Tools     Tools  // the agent's own block, not merged with the global one
	Sandbox   Sandbox
	// SessionSandbox is Sandbox as it would be under scope "session". It differs only under
	// scope "shared", which ignores the agent's docker and browser settings.
	SessionSandbox Sandbox
	// Ambient names what the workspace, sandbox or tools took from remit's own surroundings, which
	// may not be the Gateway's: "${NAME}" for a variable, "the working directory".
	Ambient []string
}

// ToolList is one tool policy as written. A nil list is absent; an empty one is [].
type ToolList struct {
	Profile   string
	Allow     []string
	AlsoAllow []string
	Deny      []string
}

// Tools is a tools block as written.
type Tools struct {
	ToolList
	ByProvider    map[string]ToolList // keyed as written
	Sandbox       ToolList            // tools.sandbox.tools
	Subagents     ToolList            // tools.subagents.tools
	Elevated      *bool               // tools.elevated.enabled
	ElevatedFor   []string            // the channels in tools.elevated.allowFrom
	ExecHost      string              // tools.exec.host
	WorkspaceOnly *bool               // tools.fs.workspaceOnly
}

// Sandbox is an agent's sandbox settings with every default applied.
type Sandbox struct {
	Mode            string
	Backend         string // normalized as the release does
	Scope           string
	WorkspaceAccess string
	WorkspaceRoot   string   // absolute
	HostBrowser     bool     // browser.allowHostControl
	BrowserBinds    []string // of the sandbox's browser container, if it has one
	TmpfsConfigured bool     // docker.tmpfs is written, and not the default
	Docker          Docker
}

// Docker is the resolved sandbox.docker block. Its JSON, with User filled in, is what OpenClaw
// hashes: unset fields are left out, while false, [] and {} stay.
// Env and SetupCommand can hold secrets.
type Docker struct {
	Image           string            `json:"image"`
	ContainerPrefix string            `json:"containerPrefix"`
	Workdir         string            `json:"workdir"`
	ReadOnlyRoot    bool              `json:"readOnlyRoot"`
	Network         string            `json:"network"`
	CapDrop         []string          `json:"capDrop"`
	Tmpfs           []string          `json:"tmpfs"`
	Env             map[string]string `json:"env"`
	User            *string           `json:"user,omitzero"`
	SetupCommand    *string           `json:"setupCommand,omitzero"`
	Binds           []string          `json:"binds,omitzero"`
	DNS             []string          `json:"dns,omitzero"`
	ExtraHosts      []string          `json:"extraHosts,omitzero"`
	SeccompProfile  *string           `json:"seccompProfile,omitzero"`
	ApparmorProfile *string           `json:"apparmorProfile,omitzero"`
	GPUs            *string           `json:"gpus,omitzero"`
	PidsLimit       *float64          `json:"pidsLimit,omitzero"`
	CPUs            *float64          `json:"cpus,omitzero"`
	Memory          any               `json:"memory,omitzero"`     // string or float64
	MemorySwap      any               `json:"memorySwap,omitzero"` // string or float64
	Ulimits         map[string]any    `json:"ulimits,omitzero"`    // string, float64, or map of soft and hard

	AllowReservedTargets *bool `json:"dangerouslyAllowReservedContainerTargets,omitzero"`
	AllowExternalBinds   *bool `json:"dangerouslyAllowExternalBindSources,omitzero"`
	AllowNamespaceJoin   *bool `json:"dangerouslyAllowContainerNamespaceJoin,omitzero"`
}
