package openclaw

import (
	"cmp"
	"slices"
	"strings"
)

// Reach holds the settings by which an agent gets past its workspace.
type Reach struct {
	Cwd        string   // where its unsandboxed runs work; empty for the workspace
	Memory     []string // the extra paths that its memory tools read
	MaySpawn   []string // subagents.allowAgents
	ExecDenied bool     // commands on the host are refused
	// The runtimes of its subagents, and those of its heartbeats and bound conversations.
	SubagentRuntimes, SideRuntimes []Runtime
}

// Reach resolves an agent's settings against the defaults.
func (c *Config) Reach(agent Agent) (reach Reach) {
	own, defaults := c.entryOf(agent), c.doc.get("agents", "defaults")
	if cwd := cmp.Or(own.get("cwd"), defaults.get("cwd")).text(); !blank(cwd) {
		reach.Cwd = c.state.Resolve(cwd)
	}
	inWorkspace := c.state
	inWorkspace.WorkDir = agent.Workspace
	for _, block := range []*node{c.doc, defaults, own} {
		for _, item := range slices.Concat(block.get("memory", "search", "extraPaths").items(),
			block.get("memorySearch", "extraPaths").items()) {
			if path := cmp.Or(item.get("path"), item).text(); !blank(path) &&
				fold(c.doc.get("plugins", "slots", "memory").text()) != "none" {
				reach.Memory = append(reach.Memory, inWorkspace.Resolve(path))
			}
		}
	}
	for _, id := range cmp.Or(own.get("subagents", "allowAgents"), defaults.get("subagents", "allowAgents")).texts() {
		id = fold(id)
		if id != "*" {
			id = NormalizeAgentID(id)
		}
		reach.MaySpawn = append(reach.MaySpawn, id)
	}
	exec, global := own.get("tools", "exec"), c.doc.get("tools", "exec")
	reach.ExecDenied = cmp.Or(exec.get("mode"), exec.get("security"), global.get("mode"),
		global.get("security")).text() == "deny"
	reach.SubagentRuntimes, reach.SideRuntimes = c.runtimesOf(agent, "subagents"), c.runtimesOf(agent, "heartbeat")
	for _, binding := range c.doc.get("bindings").items() {
		if kind := binding.get("type"); kind.text() == acpRuntime &&
			NormalizeAgentID(binding.get("agentId").text()) == agent.ID {
			reach.SideRuntimes = append(reach.SideRuntimes, Runtime{acpRuntime, kind.key().String()})
		}
	}
	return reach
}

// PeerMessages reads tools.agentToAgent. With no patterns, every agent takes part.
func (c *Config) PeerMessages() (enabled bool, patterns []string) {
	block := c.doc.get("tools", "agentToAgent")
	for _, pattern := range block.get("allow").texts() {
		patterns = append(patterns, fold(pattern))
	}
	return valueOr(block.get("enabled"), c.release.PeerMessages), patterns
}

// Triggers reports whether a scheduled job may watch the output of a command.
func (c *Config) Triggers() bool { return valueOr(c.doc.get("cron", "triggers", "enabled"), true) }

// SkillFolders lists skills.load.extraDirs.
func (c *Config) SkillFolders() (paths []string) {
	for _, path := range c.doc.get("skills", "load", "extraDirs").texts() {
		if !blank(path) {
			paths = append(paths, c.state.Resolve(path))
		}
	}
	return paths
}

// OpenChannel is a chat channel on which anyone can write to an agent.
type OpenChannel struct {
	Name    string `json:"name"`
	Setting string `json:"setting"` // the dotted key that opens it
	Agent   string `json:"agent"`
}

// OpenChannels has an entry for each agent to which the bindings may send such a channel's messages.
func (c *Config) OpenChannels() (open []OpenChannel) {
	channels := c.doc.get("channels")
	for _, name := range channels.keys() {
		channel := channels.get(name)
		if name == "defaults" || !valueOr(channel.get("enabled"), true) {
			continue
		}
		accounts := channel.get("accounts").keys()
		// A credential at the top is an account too.
		if len(accounts) == 0 ||
			slices.ContainsFunc(channel.keys(), func(key string) bool { return strings.Contains(fold(key), "token") }) {
			accounts = append(accounts, "default")
		}
		for _, id := range accounts {
			for _, setting := range openings(channel.get("accounts", id), channel, channels.get("defaults")) {
				for _, agent := range c.boundAgents(name, id) {
					if entry := (OpenChannel{name, setting.key().String(), agent}); !slices.Contains(open, entry) {
						open = append(open, entry)
					}
				}
			}
		}
	}
	return open
}

// openings finds the settings that let any sender in: to direct messages, to every group, or to one.
func openings(account, channel, defaults *node) (settings []*node) {
	if !valueOr(account.get("enabled"), true) {
		return nil
	}
	admit := func(policy, senders *node) {
		if policy.text() == "open" {
			settings = append(settings, policy)
		} else if policy.text() != "disabled" && slices.Contains(senders.texts(), "*") {
			settings = append(settings, senders)
		}
	}
	inherited := func(key ...string) *node { return cmp.Or(account.get(key...), channel.get(key...)) }
	admit(cmp.Or(
		account.get("dmPolicy"), account.get("dm", "policy"), channel.get("dmPolicy"), channel.get("dm", "policy"),
	),
		cmp.Or(inherited("allowFrom"), inherited("dm", "allowFrom")))
	groupPolicy := cmp.Or(inherited("groupPolicy"), defaults.get("groupPolicy"))
	admit(groupPolicy, inherited("groupAllowFrom"))
	var visit func(groups *node)
	visit = func(groups *node) {
		for _, id := range groups.keys() {
			if group := groups.get(id); valueOr(group.get("enabled"), true) {
				admit(cmp.Or(group.get("groupPolicy"), groupPolicy), group.get("allowFrom"))
				visit(group.get("topics"))
			}
		}
	}
	visit(inherited("groups"))
	return settings
}

// boundAgents ends with the agent that gets whatever no narrower binding takes.
func (c *Config) boundAgents(channel, account string) (agents []string) {
	var ofAccount, ofChannel string
	for _, binding := range c.doc.get("bindings").items() {
		match, agent := binding.get("match"), NormalizeAgentID(binding.get("agentId").text())
		bound := cmp.Or(fold(match.get("accountId").text()), "default")
		switch {
		case fold(match.get("channel").text()) != fold(channel), bound != "*" && bound != fold(account):
		case slices.ContainsFunc(match.keys(), func(key string) bool { return key != "channel" && key != "accountId" }):
			agents = append(agents, agent)
		case bound == "*":
			ofChannel = cmp.Or(ofChannel, agent)
		default:
			ofAccount = cmp.Or(ofAccount, agent)
		}
	}
	if rest := cmp.Or(ofAccount, ofChannel, c.owner); rest != "" {
		agents = append(agents, rest)
	}
	return agents
}

// WorkspaceOnly gives the tools.fs.workspaceOnly that is in effect for an agent.
func (c *Config) WorkspaceOnly(agent Agent) bool {
	return *cmp.Or(agent.Tools.WorkspaceOnly, c.Tools.WorkspaceOnly, new(false))
}
