package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

// gatherReach adds what takes agents past their own settings: sessions, tools, jobs and one another.
func (r *review) gatherReach(ctx context.Context) {
	gateway, config, release := &r.facts.Gateway, r.inst.Config, r.inst.Release
	gateway.WorkspaceAuthority = release.WorkspaceAuthority
	jobs, err := r.inst.Jobs(ctx)
	if err != nil {
		r.missed("scheduled jobs: %v", err)
	}
	for _, job := range jobs {
		if config == nil || !config.Agent(job.Agent).Listed {
			job.Agent = ""
		}
		if job.Command || job.Script && (config == nil || config.CodeModeOnHost(config.Agent(job.Agent))) {
			gateway.Jobs = append(gateway.Jobs, input.AuditJob{Name: job.Name, Agent: job.Agent})
		}
	}
	if config == nil {
		return
	}
	for i, agent := range config.Roster {
		facts := &r.facts.Agents[i]
		gateway.Workspaces = append(gateway.Workspaces, input.AgentWorkspace{Agent: agent.ID, Path: facts.Workspace.Path})
		facts.Sessions = r.sessionFacts(ctx, agent)
		for _, job := range jobs {
			if job.Agent == agent.ID && job.Model != "" {
				facts.SideRuntimes = append(facts.SideRuntimes,
					r.look.Agents.RuntimeFacts(config.Runtimes(agent, openclaw.Session{}, job.Model))...)
			}
		}
	}
	gateway.ClassifiedPlugins, gateway.Triggers = strings.Fields(release.ClassifiedPlugins), config.Triggers()
	for _, tool := range facts.ToolTable(release) {
		if r.facts.Config.Workboard != workboardOn && tool.Plugin == "workboard" {
			tool.Class = "none"
		}
		if tool.Runtime == "" && (tool.Plugin == "" || slices.Contains(gateway.ClassifiedPlugins, tool.Plugin)) {
			gateway.Tools = append(gateway.Tools, tool)
		}
	}
	gateway.MediaRoots = r.places.all(facts.MediaRoots(r.inst.State))
	for _, provider := range config.Providers() {
		gateway.Providers = append(gateway.Providers, input.AuditProvider(provider))
	}
	r.evidence.OpenChannels = config.OpenChannels()
	for _, channel := range r.evidence.OpenChannels {
		gateway.Channels = append(gateway.Channels, input.AuditChannel(channel))
	}
	for _, item := range r.look.Guard.Host().Protected {
		if strings.HasSuffix(item.What, openclaw.SharedSkills) {
			gateway.ManagedSkills = append(gateway.ManagedSkills, item.Path)
		}
	}
	gateway.Skills = r.places.all(config.SkillFolders())
	gateway.PeerMessages, gateway.Peers = config.PeerMessages()
}
