package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// resolver works out one agent's settings, and notes what the values that it uses owe to remit's surroundings.
type resolver struct {
	*Config
	entry, defaults *configdoc.Node
	ambient         map[string]bool
}

func (c *Config) resolveAgent(id string, entry *configdoc.Node) Agent {
	r := resolver{Config: c, entry: entry, defaults: c.Root.Get("agents", "defaults"), ambient: map[string]bool{}}
	a := Agent{ID: id, Key: entry.Key(), Workspace: r.workspace(id), Model: r.model(), Tools: toolsOf(entry.Get("tools"))}
	a.Sandbox = r.sandbox(r.setting("sandbox", "scope").TextOr("agent"))
	r.useTools(a.Model)
	a.Ambient = slices.Sorted(maps.Keys(r.ambient))
	a.SessionSandbox = a.Sandbox
	if a.Sandbox.Scope == "shared" {
		a.SessionSandbox = r.sandbox("session")
	}
	a.SessionSandbox.Scope = "session"
	return a
}

// use returns the first of the candidates that is present, and counts it as used.
func (r resolver) use(candidates ...*configdoc.Node) *configdoc.Node {
	chosen := cmp.Or(candidates...)
	for _, source := range chosen.Ambient() {
		r.ambient[source] = true
	}
	return chosen
}

// setting returns the agent's own value, else that of agents.defaults.
func (r resolver) setting(path ...string) *configdoc.Node {
	return r.use(r.entry.Get(path...), r.defaults.Get(path...))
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
	if own := r.use(r.entry.Get("workspace")).Text(); !ident.Blank(own) {
		return r.path(own)
	}
	common := r.use(r.defaults.Get("workspace")).Text()
	switch {
	case id == r.Owner && ident.Blank(common):
		return r.defaultWorkspace()
	case id == r.Owner:
		return r.path(common)
	case ident.Blank(common):
		return r.state.Path("workspace-" + id)
	}
	return filepath.Join(r.path(common), id)
}

func (r resolver) defaultWorkspace() string {
	s := r.state
	if dir := r.Getenv("OPENCLAW_WORKSPACE_DIR"); !ident.Blank(dir) {
		if !r.Settled("OPENCLAW_WORKSPACE_DIR") {
			r.ambient["${OPENCLAW_WORKSPACE_DIR}"] = true
		}
		if value := strings.TrimSpace(dir); strings.HasPrefix(value, "~") {
			return r.path("./" + value) // OpenClaw does not expand it here
		}
		return r.path(dir)
	}
	switch {
	case r.release.WorkspaceInState && s.Implicit:
		return filepath.Join(s.ProfileDir(), "workspace")
	case r.release.WorkspaceInState:
		return s.Path("workspace")
	case s.Profile != "":
		return filepath.Join(s.Home, ".openclaw", "workspace-"+s.Profile)
	}
	return filepath.Join(s.Home, ".openclaw", "workspace")
}

func (c *Config) resolverOf(agent Agent) resolver {
	return resolver{Config: c, entry: c.EntryOf(agent), defaults: c.Root.Get("agents", "defaults")}
}

// EntryOf gives an agent's entry as it is written, or nil.
func (c *Config) EntryOf(agent Agent) *configdoc.Node {
	if agent.Key == nil {
		return nil
	}
	return c.Root.At(agent.Key)
}
