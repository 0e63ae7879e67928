package openclaw

import "cmp"

// CodeModeOnHost reports whether the agent's JavaScript would run in the Gateway's own process, should Code Mode engage.
func (c *Config) CodeModeOnHost(agent Agent) bool {
	return c.release.NodeCodeMode && c.resolverOf(agent).executor() != "quickjs"
}

// executor is empty where none is chosen. The Gateway reads the older `runtime` as QuickJS when it starts.
func (r resolver) executor() string {
	for _, setting := range []*node{r.entry.get("tools", "codeMode"), r.doc.get("tools", "codeMode")} {
		chosen := cmp.Or(setting.get("executor"), setting.get("runtime")).text()
		if chosen == "quickjs-wasi" {
			return "quickjs"
		} else if chosen != "" {
			return chosen
		}
	}
	return ""
}
