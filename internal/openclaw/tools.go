package openclaw

// useTools counts the tool settings that apply to the agent as used.
func (r resolver) useTools(model string) {
	own, global := r.entry.get("tools"), r.doc.get("tools")
	for _, overridden := range [][]string{
		{"profile"}, {"alsoAllow"}, {"exec", "host"},
		{"sandbox", "tools", "allow"}, {"sandbox", "tools", "alsoAllow"}, {"sandbox", "tools", "deny"},
	} {
		r.use(own.get(overridden...), global.get(overridden...))
	}
	r.use(global.get("subagents", "tools"))
	r.use(global.get("sessions", "visibility"))
	r.use(r.defaults.get("sandbox", "sessionToolsVisibility"))
	for _, layer := range []*node{own, global} {
		r.use(layer.get("allow"))
		r.use(layer.get("deny"))
		r.use(layer.get("codeMode"))
		if byProvider := layer.get("byProvider"); len(byProvider.keys()) > 0 {
			r.use(r.modelSetting())
			r.use(folded(byProvider, model), folded(byProvider, providerOf(model)))
		}
	}
}

// folded finds a field of an object in any case.
func folded(n *node, name string) *node {
	for _, key := range n.keys() {
		if fold(key) == fold(name) {
			return n.get(key)
		}
	}
	return nil
}

func toolsOf(n *node) Tools {
	tools := Tools{
		ToolList:      toolListOf(n),
		Sandbox:       toolListOf(n.get("sandbox", "tools")),
		Subagents:     toolListOf(n.get("subagents", "tools")),
		ElevatedFor:   n.get("elevated", "allowFrom").keys(),
		Elevated:      optional[bool](n.get("elevated", "enabled")),
		ExecHost:      n.get("exec", "host").text(),
		WorkspaceOnly: optional[bool](n.get("fs", "workspaceOnly")),
	}
	if byProvider := n.get("byProvider"); byProvider != nil {
		tools.ByProvider = map[string]ToolList{}
		for _, name := range byProvider.keys() {
			tools.ByProvider[name] = toolListOf(byProvider.get(name))
		}
	}
	return tools
}

func toolListOf(n *node) ToolList {
	return ToolList{
		Profile:   n.get("profile").text(),
		Allow:     n.get("allow").texts(),
		AlsoAllow: n.get("alsoAllow").texts(),
		Deny:      n.get("deny").texts(),
	}
}
