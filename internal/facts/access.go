package facts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/plugins"
)

// SessionWith gathers the facts of one session for the model of access. The kind is one of [input.Access]'s, and
// the config must have loaded.
func (l *Look) SessionWith(
	agent config.Agent, kind, key string, stored config.Session, card input.AccessCard,
) input.Access {
	models := slices.DeleteFunc([]string{l.options.Model, stored.Model}, func(model string) bool { return model == "" })
	in := input.Access{Kind: kind, Agent: l.Agent(agent, models...), Card: card, Gateway: l.Gateway()}
	if !card.Present { // the gate has rules of its own for these
		stored.Root = cmp.Or(stored.Root, stored.Cwd)
		if stored.Sandbox == "required" {
			in.Agent.Sandbox.Mode = "all"
		} else if stored.SandboxMode == "off" {
			in.Agent.Sandbox.Mode = "off"
		}
	}
	in.Agent.Sessions = []input.AuditSession{l.StoredSession(agent, key, stored)}
	return in
}

// Overrides gives what OpenClaw has stored for a session, if that can be read.
func (l *Look) Overrides(ctx context.Context, agent config.Agent, key string) (stored config.Session, readable bool) {
	stored, err := l.inst.Session(ctx, agent.ID, key)
	return stored, err == nil
}

// Card gives what a card changes about its worker's access.
func (l *Look) Card(card board.WorkOrder) input.AccessCard {
	folder, worktree := CardFolders(card.Workspace)
	stored := l.cardFacts(card).Authority
	return input.AccessCard{
		Present: true, Folder: l.Places.Of(folder), Worktree: l.Places.Of(worktree),
		Authority: input.AuditAuthority{Kind: stored.Kind, Roots: l.Places.All(stored.Roots), Writable: stored.Writable},
	}
}

// CardFolders gives the host folder that a workspace names, and the worktree that was made of it, as stored.
func CardFolders(workspace *board.Workspace) (folder, worktree string) {
	if workspace == nil || workspace.Kind == "scratch" {
		return "", ""
	}
	folder = cmp.Or(workspace.SourcePath, workspace.Path)
	if workspace.Path != folder {
		worktree = workspace.Path
	}
	return folder, worktree
}

// Agent gives what all the sessions of an agent share. It leaves out its checkout and its stored sessions.
// Its tools are those that it has under its own models, or under any of the others.
func (l *Look) Agent(agent config.Agent, otherModels ...string) input.AuditAgent {
	facts, beyond := l.Agents.inEffect(agent, otherModels), l.inst.Config.BeyondWorkspace(agent)
	facts.Workspace = l.Places.Of(agent.Workspace)
	facts.Cwd = l.Places.Of(beyond.Cwd)
	facts.Memory = l.Places.All(beyond.Memory)
	facts.Grants = l.Grants.Of(agent.ID)
	facts.MaySpawn = beyond.MaySpawn
	facts.ExecDenied = beyond.ExecDenied
	facts.SubagentRuntimes = l.Agents.RuntimeFacts(beyond.SubagentRuntimes)
	facts.SideRuntimes = l.Agents.RuntimeFacts(beyond.SideRuntimes)
	for _, bind := range facts.Sandbox.Binds {
		if bind.Source != "" {
			mount := container.Mount{Source: bind.Source, Target: bind.Target, Writable: bind.Writable}
			facts.Binds = append(facts.Binds, l.Places.Mounts(mount)...)
		}
	}
	sandbox := agent.Sandbox
	if worksInACopy(agent) && sandbox.WorkspaceRoot != l.inst.State.Path("sandboxes") {
		facts.Binds = append(facts.Binds, input.AuditMount{
			Source:   l.Places.Of(sandbox.WorkspaceRoot),
			Target:   sandbox.Docker.Workdir,
			Writable: sandbox.WorkspaceAccess == "none",
		})
	}
	return facts
}

func worksInACopy(agent config.Agent) bool {
	return agent.Sandbox.Mode != "off" && agent.Sandbox.WorkspaceAccess != "rw"
}

// StoredSession gives what a session of the agent overrides.
func (l *Look) StoredSession(agent config.Agent, key string, stored config.Session) input.AuditSession {
	session := input.AuditSession{
		Key:         key,
		ExecHost:    stored.ExecHost,
		ExecNode:    stored.ExecNode,
		SandboxMode: stored.SandboxMode,
		Permission:  stored.Permission,
		Root:        l.Places.Of(stored.Root),
		Runtimes:    l.Agents.Runtimes(agent, stored),
	}
	if stored.Workspace != "" {
		session.Workspace = l.Canon(stored.Workspace)
	}
	if stored.Repository != "" {
		session.Worktree, session.Repository = l.Places.Of(stored.Cwd), l.Canon(stored.Repository)
	}
	return session
}

// Gateway gives the settings that concern every session. It leaves out jobs and channels, which give a session nothing.
func (l *Look) Gateway() input.AuditGateway {
	cfg, release := l.inst.Config, l.inst.Release
	gateway := input.AuditGateway{WorkspaceAuthority: release.WorkspaceAuthority}
	if cfg == nil {
		return gateway
	}
	gateway.ClassifiedPlugins = strings.Fields(release.ClassifiedPlugins)
	table := release.ToolTable()
	for _, tool := range table {
		if tool.Runtime == "" && (tool.Plugin == "" || slices.Contains(gateway.ClassifiedPlugins, tool.Plugin)) {
			gateway.Tools = append(gateway.Tools, tool)
		}
	}
	for _, provider := range cfg.Plugins.Providers() {
		gateway.Providers = append(gateway.Providers, providerFacts(provider, table))
	}
	for _, agent := range cfg.Roster {
		gateway.Workspaces = append(gateway.Workspaces, input.AgentWorkspace{Agent: agent.ID, Path: l.Canon(agent.Workspace)})
	}
	gateway.MediaRoots = l.Places.All(MediaRoots(l.inst))
	gateway.Skills = l.Places.All(cfg.SkillFolders())
	gateway.ManagedSkills = l.Guard.SkillFolders()
	gateway.Grants = l.Grants.Shared()
	gateway.Wiki = l.wikiFolders()
	gateway.Triggers = cfg.Triggers()
	gateway.PeerMessages, gateway.Peers = cfg.PeerMessages()
	return gateway
}

// UnaskedProviders gives the facts of [plugins.Set.Unasked], for a question about what an agent is offered.
func (l *Look) UnaskedProviders() (providers []input.AuditProvider) {
	for _, provider := range l.inst.Config.Plugins.Unasked() {
		providers = append(providers, providerFacts(provider, l.inst.Release.ToolTable()))
	}
	return providers
}

func providerFacts(provider plugins.Provider, table []input.Tool) input.AuditProvider {
	facts := input.AuditProvider{Kind: provider.Kind, Name: provider.Name, Tools: provider.Tools, OnHost: provider.OnHost}
	for _, tool := range table {
		if tool.Plugin == provider.Name || slices.Contains(provider.Tools, tool.Name) {
			facts.Known = append(facts.Known, tool)
		}
	}
	return facts
}

func (l *Look) wikiFolders() (folders []input.NeededPath) {
	vault, sources := l.inst.Config.Wiki()
	if vault != "" && !hostpath.ContainsSlashed(l.Canon(l.inst.State.Path("wiki")), l.Canon(vault)) {
		folders = append(folders, input.NeededPath{Path: l.Canon(vault), Writable: true})
	}
	for _, source := range sources {
		folders = append(folders, input.NeededPath{Path: l.Canon(source)})
	}
	return folders
}
