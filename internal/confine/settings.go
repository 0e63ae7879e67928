package confine

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/policy"
)

// visibilityKey has no form for one agent. Unset, it keeps a sandboxed session's tools to the sessions that it spawned.
var visibilityKey = configdoc.Key{"agents", "defaults", "sandbox", "sessionToolsVisibility"}

// entrySettings are some settings in one agent's entry.
type entrySettings struct {
	entry configdoc.Key
	all   []policy.Setting
}

func (e *entrySettings) set(value any, key ...any) {
	e.all = append(e.all, policy.Setting{Path: policy.Key(slices.Concat(e.entry, key)), Value: value})
}

// sandboxSettings put an agent's every session on the back end. Those that name it are the agent's own, so that it
// stays there whatever becomes of the defaults.
func (s *site) sandboxSettings(subject *Agent) []policy.Setting {
	agent := s.Config.Agent(subject.ID)
	entry, needsID := s.entryKey(agent.ID)
	own := entrySettings{entry: entry}
	if needsID {
		own.set(agent.ID, "id")
	}
	own.set("all", "sandbox", "mode")
	own.set(input.OwnBackend, "sandbox", "backend")
	if !s.keepsWorkspaceAccess(agent) {
		own.set("rw", "sandbox", "workspaceAccess")
	}
	if agent.Sandbox.Scope == "shared" { // which mounts no attachments, and ignores the agent's browser settings
		own.set("agent", "sandbox", "scope")
	}
	if s.hasSandboxBrowser(agent) { // OpenClaw starts no turn that wants one on this back end
		own.set(false, "sandbox", "browser", "enabled")
	}
	if s.ownCwd(agent) != "" { // nor one that is to work elsewhere
		own.set(agent.Workspace, "cwd")
	}
	if slices.Contains(subject.had.Ways, "exec_host") {
		own.set("auto", "tools", "exec", "host")
	}
	if slices.Contains(subject.had.Ways, "elevated") || slices.Contains(subject.had.Ways, "elevated_for_senders") {
		own.set(false, "tools", "elevated", "enabled")
	}
	// An empty list will not do: Tool Search, which is on by default, adds its own tools, and then only those pass.
	if listed := s.sandboxAllowList(agent); s.opensSandboxTools(agent) || listed != nil && len(listed) == 0 {
		own.set([]any{"*"}, "tools", "sandbox", "tools", "allow")
	}
	if s.opensSandboxTools(agent) {
		own.set(listOf(s.standingDenials(agent)), "tools", "sandbox", "tools", "deny")
	}
	if s.Config.CodeModeLeftToModels(agent) && !s.Config.QuickJSBlocked() { // or a later model could call no tool
		own.set("quickjs", "tools", "codeMode", "executor")
	}
	if s.liftsWorkspaceOnly(agent) {
		own.set(false, "tools", "fs", "workspaceOnly")
	}
	return own.all
}

// liftsWorkspaceOnly is true where a grant set that to close a gap which the sandbox closes too.
func (s *site) liftsWorkspaceOnly(agent config.Agent) bool {
	if !s.Config.WorkspaceOnly(agent) {
		return false
	}
	_, byGrant := grant.WorkspaceOnlyReversal(s.State, agent)
	return byGrant && !s.isConfined(agent.ID)
}

// keepsWorkspaceAccess is true of an agent whose every session the operator keeps from writing its workspace.
func (s *site) keepsWorkspaceAccess(agent config.Agent) bool {
	own := s.Config.EntryOf(agent).Get("sandbox", "workspaceAccess").Text()
	return agent.Sandbox.Mode == "all" && (agent.Sandbox.WorkspaceAccess == "ro" || own == "none")
}

func (s *site) hasSandboxBrowser(agent config.Agent) bool {
	own, defaults := s.Config.EntryOf(agent), s.Config.Root.Get("agents", "defaults")
	return cmp.Or(own.Get("sandbox", "browser", "enabled"), defaults.Get("sandbox", "browser", "enabled")).BoolOr(false)
}

// ownCwd is where the agent works, if that is not its workspace.
func (s *site) ownCwd(agent config.Agent) string {
	cwd := s.Config.BeyondWorkspace(agent).Cwd
	if cwd == agent.Workspace {
		return ""
	}
	return cwd
}

// opensSandboxTools is false where the sandbox's tool policy says what the agent has today: because all its sessions
// are under it, or because the operator has listed what some of them may have. An empty list stands for every tool.
func (s *site) opensSandboxTools(agent config.Agent) bool {
	return agent.Sandbox.Mode == "off" || agent.Sandbox.Mode == "non-main" && len(s.sandboxAllowList(agent)) == 0
}

// sandboxAllowList is nil where none is written.
func (s *site) sandboxAllowList(agent config.Agent) []string {
	if agent.Tools.Sandbox.Allow != nil {
		return agent.Tools.Sandbox.Allow
	}
	return s.Config.Tools.Sandbox.Allow
}

// standingDenials are those that the operator wrote for this agent's sandbox, or that some of its sessions are under.
func (s *site) standingDenials(agent config.Agent) []string {
	if agent.Tools.Sandbox.Deny != nil || agent.Sandbox.Mode == "off" {
		return agent.Tools.Sandbox.Deny
	}
	return s.Config.Tools.Sandbox.Deny
}

// commonSettings let session tools see what they saw, unless that would widen a session that is sandboxed today.
func (s *site) commonSettings() []policy.Setting {
	sandboxed := slices.ContainsFunc(s.Config.Roster, func(agent config.Agent) bool { return agent.Sandbox.Mode != "off" })
	if sandboxed || s.Config.Value(visibilityKey) != nil {
		return nil
	}
	return []policy.Setting{{Path: policy.Key(visibilityKey), Value: "all"}}
}

// toolSettings are given the config with the [site.sandboxSettings]. OpenClaw itself is to withhold the tools that
// remit would refuse in any case, so that the model is not offered them, and a plugin that observes lets none run.
func (s *site) toolSettings(subject *Agent, sandboxed *config.Config, would prospect) []policy.Setting {
	agent := sandboxed.Agent(subject.ID)
	own := entrySettings{entry: agent.Key}
	withheld := slices.Concat(would.Unboundable, s.unaskedTools(subject.had, would))
	if len(withheld) > 0 {
		denied := agent.Tools.Sandbox.Deny
		if denied == nil { // a list takes the place of the one that is inherited
			denied = would.SandboxDenies
		}
		own.set(listOf(slices.Concat(denied, withheld)), "tools", "sandbox", "tools", "deny")
	}
	if s.Config.Agent(agent.ID).Sandbox.Mode == "off" && slices.Contains(would.Tools, "browser") {
		own.set(true, "sandbox", "browser", "allowHostControl")
	}
	return own.all
}

// unaskedTools are the optional tools that only the sandbox's "*" asks for.
func (s *site) unaskedTools(had, would prospect) []string {
	return slices.DeleteFunc(slices.Clone(would.OptionalTools), func(name string) bool {
		return slices.Contains(had.OptionalTools, name) || s.isUnloaded(name)
	})
}

// isUnloaded is true of Workboard's tools while it is off, which the model of access does not go by.
func (s *site) isUnloaded(tool string) bool {
	return slices.Contains(s.Release.Tools.Workboard, tool) && len(s.Config.Plugins.WorkboardObstacles()) > 0
}

func listOf(names []string) []any {
	list := []any{}
	for _, name := range names {
		if !slices.Contains(list, any(name)) {
			list = append(list, name)
		}
	}
	return list
}

// lastOfEach gives each key its last value, in the place of its first.
func lastOfEach(all []policy.Setting) (settings []policy.Setting) {
	places := map[string]int{}
	for _, setting := range all {
		key := configdoc.Key(setting.Path).String()
		if at, repeated := places[key]; repeated {
			settings[at] = setting
			continue
		}
		places[key] = len(settings)
		settings = append(settings, setting)
	}
	return settings
}

// Why a tool goes that remit would not refuse. The words follow its name.
const (
	bySandboxPolicy = "is not let through by tools.sandbox.tools, which then holds in all its sessions"
	byOpenClaw      = "is offered to no sandboxed session by OpenClaw"
	byBrowser       = "has no browser to drive, unless you set sandbox.browser.allowHostControl"
)

func (a *Agent) noteLosses(s *site, would prospect) {
	for _, name := range a.had.Tools {
		if !slices.Contains(would.Tools, name) {
			a.LostTools[name] = cmp.Or(would.Lost[name], bySandboxPolicy)
		}
	}
	for _, name := range would.Unboundable {
		a.LostTools[name] = would.Lost[name]
	}
	was := s.Config.Agent(a.ID)
	for _, name := range []string{"portal", "skill_workshop"} {
		if was.Sandbox.Mode != "all" && slices.Contains(a.had.Tools, name) {
			a.LostTools[name] = byOpenClaw
		}
	}
	browsed := was.Sandbox.Mode == "non-main" || was.Sandbox.Mode == "all" && s.hasSandboxBrowser(was)
	if browsed && !was.Sandbox.HostBrowser && slices.Contains(would.Tools, "browser") {
		a.LostTools["browser"] = byBrowser
	}
}
