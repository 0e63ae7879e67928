package config

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// useTools counts the tool settings that apply to the agent as used.
func (r resolver) useTools(model string) {
	own, global := r.entry.Get("tools"), r.Root.Get("tools")
	for _, overridden := range [][]string{
		{"profile"}, {"alsoAllow"}, {"exec", "host"},
		{"sandbox", "tools", "allow"}, {"sandbox", "tools", "alsoAllow"}, {"sandbox", "tools", "deny"},
	} {
		r.use(own.Get(overridden...), global.Get(overridden...))
	}
	r.use(global.Get("subagents", "tools"))
	r.use(global.Get("sessions", "visibility"))
	r.use(r.defaults.Get("sandbox", "sessionToolsVisibility"))
	for _, layer := range []*configdoc.Node{own, global} {
		r.use(layer.Get("allow"))
		r.use(layer.Get("deny"))
		r.use(layer.Get("codeMode"))
		if byProvider := layer.Get("byProvider"); len(byProvider.Keys()) > 0 {
			r.use(r.modelSetting())
			r.use(byProvider.GetFolded(model), byProvider.GetFolded(ident.ProviderOf(model)))
		}
	}
}

func toolsOf(n *configdoc.Node) Tools {
	tools := Tools{
		ToolList:      toolListOf(n),
		Sandbox:       toolListOf(n.Get("sandbox", "tools")),
		Subagents:     toolListOf(n.Get("subagents", "tools")),
		ElevatedFor:   n.Get("elevated", "allowFrom").Keys(),
		Elevated:      configdoc.Optional[bool](n.Get("elevated", "enabled")),
		ExecHost:      n.Get("exec", "host").Text(),
		WorkspaceOnly: configdoc.Optional[bool](n.Get("fs", "workspaceOnly")),
	}
	if byProvider := n.Get("byProvider"); byProvider != nil {
		tools.ByProvider = map[string]ToolList{}
		for _, name := range byProvider.Keys() {
			tools.ByProvider[name] = toolListOf(byProvider.Get(name))
		}
	}
	return tools
}

func toolListOf(n *configdoc.Node) ToolList {
	return ToolList{
		Profile:   n.Get("profile").Text(),
		Allow:     n.Get("allow").Texts(),
		AlsoAllow: n.Get("alsoAllow").Texts(),
		Deny:      n.Get("deny").Texts(),
	}
}

// ElevatedChannels lists the channels on which tools.elevated.allowFrom names a sender. An agent
// that has lists of its own must name one there too.
func (c *Config) ElevatedChannels(agent Agent) []string {
	global, own := c.Root.Get("tools", "elevated", "allowFrom"), c.EntryOf(agent).Get("tools", "elevated", "allowFrom")
	return slices.DeleteFunc(slices.Clone(global.Keys()), func(channel string) bool {
		return len(global.Get(channel).Items()) == 0 || own != nil && len(own.Get(channel).Items()) == 0
	})
}

// WorkspaceOnly gives the tools.fs.workspaceOnly that is in effect for an agent.
func (c *Config) WorkspaceOnly(agent Agent) bool {
	return *cmp.Or(agent.Tools.WorkspaceOnly, c.Tools.WorkspaceOnly, new(false))
}
