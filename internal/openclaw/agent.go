package openclaw

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// resolver works out one agent's settings, and notes what the values that it uses owe to remit's surroundings.
type resolver struct {
	*Config
	entry, defaults *node
	ambient         map[string]bool
}

func (c *Config) resolveAgent(id string, entry *node) Agent {
	r := resolver{Config: c, entry: entry, defaults: c.doc.get("agents", "defaults"), ambient: map[string]bool{}}
	a := Agent{ID: id, Key: entry.key(), Workspace: r.workspace(id), Model: r.model(), Tools: toolsOf(entry.get("tools"))}
	a.Sandbox = r.sandbox(r.setting("sandbox", "scope"))
	r.useTools(a.Model)
	a.Ambient = slices.Sorted(maps.Keys(r.ambient))
	a.SessionSandbox = a.Sandbox
	if a.Sandbox.Scope == "shared" {
		a.SessionSandbox = r.sandbox(&node{value: "session"})
	}
	a.SessionSandbox.Scope = "session"
	return a
}

// use returns the first of the candidates that is present, and counts it as used.
func (r resolver) use(candidates ...*node) *node {
	chosen := cmp.Or(candidates...)
	chosen.walk(func(n *node) {
		for _, source := range n.ambient {
			r.ambient[source] = true
		}
	})
	return chosen
}

// setting returns the agent's own value, else that of agents.defaults.
func (r resolver) setting(path ...string) *node {
	return r.use(r.entry.get(path...), r.defaults.get(path...))
}

func (r resolver) path(written string) string {
	written = strings.ReplaceAll(written, "\x00", "")
	path := r.state.Resolve(written)
	elsewhere := r.state
	elsewhere.WorkDir = filepath.Join(elsewhere.WorkDir, "a", "b")
	if path != elsewhere.Resolve(written) {
		r.ambient["the working directory"] = true
	}
	return path
}

func (r resolver) workspace(id string) string {
	if own := r.use(r.entry.get("workspace")).text(); !blank(own) {
		return r.path(own)
	}
	common := r.use(r.defaults.get("workspace")).text()
	switch {
	case id == r.owner && blank(common):
		return r.defaultWorkspace()
	case id == r.owner:
		return r.path(common)
	case blank(common):
		return r.state.Path("workspace-" + id)
	}
	return filepath.Join(r.path(common), id)
}

func (r resolver) defaultWorkspace() string {
	s := r.state
	if dir := r.env["OPENCLAW_WORKSPACE_DIR"]; !blank(dir.value) {
		if !dir.settled {
			r.ambient["${OPENCLAW_WORKSPACE_DIR}"] = true
		}
		if value := strings.TrimSpace(dir.value); strings.HasPrefix(value, "~") {
			return r.path("./" + value) // OpenClaw does not expand it here
		}
		return r.path(dir.value)
	}
	switch {
	case r.release.WorkspaceInState && s.implicit:
		return filepath.Join(s.profileDir(), "workspace")
	case r.release.WorkspaceInState:
		return s.Path("workspace")
	case s.Profile != "":
		return filepath.Join(s.Home, ".openclaw", "workspace-"+s.Profile)
	}
	return filepath.Join(s.Home, ".openclaw", "workspace")
}
