package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

func (c *Config) resolveRoster() {
	entries := configdoc.RosterEntries(c.Root.Get("agents"))
	if len(entries) == 0 {
		entries = []configdoc.RosterEntry{{Name: ident.MainAgent}}
	}
	if i := slices.IndexFunc(entries, configdoc.RosterEntry.Marked); i >= 0 {
		c.Owner = ident.NormalizeAgentID(entries[i].Name)
	} else if len(entries) == 1 || !c.release.RosterOwnership {
		c.Owner = ident.NormalizeAgentID(entries[0].Name)
	}
	if len(entries) == 1 || !c.release.RosterOwnership {
		c.UnassignedAgent = c.Owner
	}
	if c.release.KeyedRoster {
		slices.SortStableFunc(entries, func(a, b configdoc.RosterEntry) int {
			return cmp.Compare(configdoc.KeyRank(a.Name), configdoc.KeyRank(b.Name))
		})
	}
	seen := map[string]bool{}
	for _, e := range entries {
		if id := ident.NormalizeAgentID(e.Name); !seen[id] {
			seen[id] = true
			agent := c.resolveAgent(id, e.Node)
			agent.Listed = true
			c.Roster = append(c.Roster, agent)
		}
	}
}

// DefaultBinds lists the binds of agents.defaults, with which every agent's own list starts.
func (c *Config) DefaultBinds() []string { return c.resolveAgent("main", nil).Sandbox.Docker.Binds }

// Agent returns the settings of an agent. One that is not in the roster gets the defaults.
func (c *Config) Agent(id string) Agent {
	id = ident.NormalizeAgentID(id)
	for i := range c.Roster {
		if c.Roster[i].ID == id {
			return c.Roster[i]
		}
	}
	return c.resolveAgent(id, nil)
}

// UnknownAgent is the error for a name that is not among a roster's ids.
func UnknownAgent(name string, roster []string) error {
	return fmt.Errorf("unknown agent %q%s (the config has %s)",
		name, lenient.DidYouMean(name, roster), strings.Join(roster, ", "))
}

// OnKernel reports whether the config puts the agent's workers on the sandbox back end remit.
func (a Agent) OnKernel() bool { return a.Sandbox.Mode != "off" && a.Sandbox.Backend == ident.PluginID }

// Confined lists the agents whose sandbox is on the back end that remit's plugin provides.
func (c *Config) Confined() (ids []string) {
	for _, agent := range c.Roster {
		if agent.OnKernel() {
			ids = append(ids, agent.ID)
		}
	}
	return ids
}

// WhollyConfined leaves out of [Config.Confined] the agents whose main session has no sandbox.
func (c *Config) WhollyConfined() []string {
	return slices.DeleteFunc(c.Confined(), func(id string) bool { return c.Agent(id).Sandbox.Mode != "all" })
}

// HookKeys lists the enabled hooks, if the agent has the one workspace from which the Gateway loads hooks.
// A new hook there is loaded too when it claims one of these keys.
func (c *Config) HookKeys(agent Agent) []string {
	keys := c.Plugins.EnabledHooks()
	if len(keys) == 0 || agent.ID == c.Owner {
		return keys
	}
	common := cmp.Or(c.Root.Get("agents", "defaults", "workspace").Text(), c.state.Path("workspace"))
	if c.Owner == "" && agent.Workspace == c.state.Resolve(common) {
		return keys
	}
	return nil
}

// Where finds the line that gives a dotted setting its value for an agent: in the agent's entry, in the
// defaults or at the top. For one that is not written it finds the block in which it would be.
func (c *Config) Where(agentID, setting string) configdoc.Line {
	path, block := strings.Split(setting, "."), c.Root
	var own *configdoc.Node
	if agentID != "" {
		own = c.EntryOf(c.Agent(agentID))
		block = cmp.Or(own, c.Root.Get("agents"), block)
	}
	found := cmp.Or(own.Get(path...), c.Root.Get("agents", "defaults").Get(path...), c.Root.Get(path...))
	for ; found == nil; path = path[:max(len(path)-1, 0)] {
		found = block.Get(path...)
	}
	return c.LineOf(found)
}
