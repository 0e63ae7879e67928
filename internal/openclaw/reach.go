package openclaw

import (
	"cmp"
	"slices"
)

// Reach holds the settings by which an agent gets past its workspace.
type Reach struct {
	Cwd        string   // where its unsandboxed runs work; empty for the workspace
	Memory     []string // the extra paths that its memory tools read
	MaySpawn   []string // subagents.allowAgents
	ExecDenied bool     // commands on the host are refused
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
		for _, item := range slices.Concat(block.get("memory", "search", "extraPaths").items(), block.get("memorySearch", "extraPaths").items()) {
			if path := cmp.Or(item.get("path"), item).text(); !blank(path) && fold(c.doc.get("plugins", "slots", "memory").text()) != "none" {
				reach.Memory = append(reach.Memory, inWorkspace.Resolve(path))
			}
		}
	}
	for _, id := range cmp.Or(own.get("subagents", "allowAgents"), defaults.get("subagents", "allowAgents")).texts() {
		if id = fold(id); id != "*" {
			id = NormalizeAgentID(id)
		}
		reach.MaySpawn = append(reach.MaySpawn, id)
	}
	exec, global := own.get("tools", "exec"), c.doc.get("tools", "exec")
	reach.ExecDenied = cmp.Or(exec.get("mode"), exec.get("security"), global.get("mode"), global.get("security")).text() == "deny"
	return reach
}

// PeerMessages reads tools.agentToAgent. With no patterns, every agent takes part.
func (c *Config) PeerMessages() (enabled bool, patterns []string) {
	block := c.doc.get("tools", "agentToAgent")
	for _, pattern := range block.get("allow").texts() {
		patterns = append(patterns, fold(pattern))
	}
	return valueOr(block.get("enabled"), c.release.Reach.PeerMessages), patterns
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
		if len(accounts) == 0 {
			accounts = []string{"default"}
		}
		for _, id := range accounts {
			account := channel.get("accounts", id)
			for _, policy := range []*node{
				cmp.Or(account.get("dmPolicy"), account.get("dm", "policy"), channel.get("dmPolicy"), channel.get("dm", "policy")),
				cmp.Or(account.get("groupPolicy"), channel.get("groupPolicy"), channels.get("defaults", "groupPolicy")),
			} {
				if policy.text() != "open" || !valueOr(account.get("enabled"), true) {
					continue
				}
				for _, agent := range c.boundAgents(name, id) {
					if entry := (OpenChannel{name, policy.key().String(), agent}); !slices.Contains(open, entry) {
						open = append(open, entry)
					}
				}
			}
		}
	}
	return open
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
