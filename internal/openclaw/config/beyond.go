package config

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// BeyondWorkspace holds the settings by which an agent gets past its workspace.
type BeyondWorkspace struct {
	Cwd        string   // where its unsandboxed runs work; empty for the workspace
	Memory     []string // the extra paths that its memory tools read
	MaySpawn   []string // subagents.allowAgents
	ExecDenied bool     // commands on the host are refused
	// The runtimes of its subagents, and those of its heartbeats and bound conversations.
	SubagentRuntimes, SideRuntimes []Runtime
}

// BeyondWorkspace resolves an agent's settings against the defaults.
func (c *Config) BeyondWorkspace(agent Agent) (beyond BeyondWorkspace) {
	own, defaults := c.EntryOf(agent), c.Root.Get("agents", "defaults")
	if cwd := cmp.Or(own.Get("cwd"), defaults.Get("cwd")).Text(); !ident.Blank(cwd) {
		beyond.Cwd = c.state.Resolve(cwd)
	}
	beyond.Memory = c.memoryPaths(agent)
	for _, id := range cmp.Or(own.Get("subagents", "allowAgents"), defaults.Get("subagents", "allowAgents")).Texts() {
		id = ident.Fold(id)
		if id != "*" {
			id = ident.NormalizeAgentID(id)
		}
		beyond.MaySpawn = append(beyond.MaySpawn, id)
	}
	exec, global := own.Get("tools", "exec"), c.Root.Get("tools", "exec")
	execMode := cmp.Or(exec.Get("mode"), exec.Get("security"), global.Get("mode"), global.Get("security"))
	beyond.ExecDenied = execMode.Text() == "deny"
	beyond.SubagentRuntimes, beyond.SideRuntimes = c.runtimesOf(agent, "subagents"), c.runtimesOf(agent, "heartbeat")
	for _, binding := range c.Root.Get("bindings").Items() {
		kind, bound := binding.Get("type"), ident.NormalizeAgentID(binding.Get("agentId").Text())
		if kind.Text() == ident.ACPRuntime && bound == agent.ID {
			beyond.SideRuntimes = append(beyond.SideRuntimes, Runtime{ident.ACPRuntime, kind.Key().String()})
		}
	}
	return beyond
}

func (c *Config) memoryPaths(agent Agent) (paths []string) {
	if ident.Fold(c.Root.Get("plugins", "slots", "memory").Text()) == "none" {
		return nil
	}
	inWorkspace := c.state
	inWorkspace.WorkDir = agent.Workspace
	for _, block := range []*configdoc.Node{c.Root, c.Root.Get("agents", "defaults"), c.EntryOf(agent)} {
		current, retired := block.Get("memory", "search", "extraPaths"), block.Get("memorySearch", "extraPaths")
		for _, item := range slices.Concat(current.Items(), retired.Items()) {
			if path := cmp.Or(item.Get("path"), item).Text(); !ident.Blank(path) {
				paths = append(paths, inWorkspace.Resolve(path))
			}
		}
	}
	return paths
}

// PathPrepend gives the folders that come first on the PATH of an agent's commands.
func (c *Config) PathPrepend(agent Agent) (folders []string) {
	own, global := c.EntryOf(agent).Get("tools", "exec", "pathPrepend"), c.Root.Get("tools", "exec", "pathPrepend")
	for _, folder := range cmp.Or(own, global).Texts() {
		if !ident.Blank(folder) {
			folders = append(folders, c.state.Resolve(folder))
		}
	}
	return folders
}

// PeerMessages reads tools.agentToAgent. With no patterns, every agent takes part.
func (c *Config) PeerMessages() (enabled bool, patterns []string) {
	block := c.Root.Get("tools", "agentToAgent")
	for _, pattern := range block.Get("allow").Texts() {
		patterns = append(patterns, ident.Fold(pattern))
	}
	return block.Get("enabled").BoolOr(c.release.PeerMessages), patterns
}

// Triggers reports whether a scheduled job may watch the output of a command.
func (c *Config) Triggers() bool { return c.Root.Get("cron", "triggers", "enabled").BoolOr(true) }

// SkillFolders lists skills.load.extraDirs.
func (c *Config) SkillFolders() (paths []string) {
	for _, path := range c.Root.Get("skills", "load", "extraDirs").Texts() {
		if !ident.Blank(path) {
			paths = append(paths, c.state.Resolve(path))
		}
	}
	return paths
}

// IsMainSession takes a session's key in lower case, and without its agent. OpenClaw takes "main" for the main
// session whatever session.mainKey calls that.
func (c *Config) IsMainSession(name string) bool {
	session := c.Root.Get("session")
	if name == "global" && session.Get("scope").Text() == "global" {
		return true
	}
	return name == "main" || name == cmp.Or(ident.Fold(session.Get("mainKey").Text()), "main")
}

// SessionStoreHasOwner reports whether one agent may own every session whose key names none.
func (c *Config) SessionStoreHasOwner() bool {
	return !ident.Blank(c.Root.Get("agents", "defaults", "sessionStore", "agentId").Text())
}

// Wiki gives the vault that the config chooses for the memory wiki, if it does, and the paths that it imports.
func (c *Config) Wiki() (vault string, sources []string) {
	settings := c.Root.Get("plugins", "entries", "memory-wiki", "config")
	if path := settings.Get("vault", "path").Text(); !ident.Blank(path) {
		vault = c.state.Resolve(path)
	}
	if settings.Get("vaultMode").Text() != "unsafe-local" {
		return vault, nil
	}
	for _, path := range settings.Get("unsafeLocal", "paths").Texts() {
		sources = append(sources, c.state.Resolve(path))
	}
	return vault, sources
}
