package facts

import (
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
)

// Gaps gathers what could take the bound agents past their grants. The config must have loaded.
func (l *Look) Gaps(ctx context.Context) input.Gaps {
	cfg := l.inst.Config
	in := input.Gaps{Shell: l.inst.State.Shell(), Gateway: l.Gateway(), ReplyRoots: l.replyRoots()}
	for _, agent := range cfg.Roster {
		if worksInACopy(agent) {
			in.Copies = append(in.Copies, input.AgentWorkspace{Agent: agent.ID, Path: l.Canon(agent.Sandbox.WorkspaceRoot)})
		}
	}
	jobs, jobsErr := l.Jobs(ctx)
	in.Gateway.Jobs = jobs.OnHost
	runners, runnersErr := cfg.ModelRunners()
	for _, id := range BoundBy(l.Grants.File(), cfg) {
		bound := l.boundAgent(ctx, cfg.Agent(id), jobs.Runtimes[id])
		bound.Unread = slices.Concat(bound.Unread, unread("scheduled jobs", jobsErr), unread("models", runnersErr))
		for _, runner := range runners {
			if runner.Agent == id {
				bound.Runners = append(bound.Runners, input.AuditRunner{Agent: id, Model: runner.Model, Runtime: runner.Runtime})
			}
		}
		in.Bound = append(in.Bound, bound)
	}
	return in
}

func unread(what string, err error) []string {
	if err == nil {
		return nil
	}
	return []string{what + ": " + err.Error()}
}

func (l *Look) replyRoots() (roots []string) {
	for _, root := range MediaRoots(l.inst) {
		if root != l.inst.State.Path("sandboxes") || !l.inst.Release.OwnSandboxMedia {
			roots = append(roots, l.Canon(root))
		}
	}
	return roots
}

func (l *Look) boundAgent(ctx context.Context, agent config.Agent, ofJobs []input.Runtime) input.BoundAgent {
	facts := l.Agent(agent)
	sessions, err := l.StoredSessions(ctx, agent)
	facts.Sessions, facts.SideRuntimes = sessions, append(facts.SideRuntimes, ofJobs...)
	runtimes := slices.Concat(facts.Runtimes, facts.SubagentRuntimes, facts.SideRuntimes)
	for _, session := range sessions {
		runtimes = append(runtimes, session.Runtimes...)
	}
	toolsKey := l.Agents.agentFacts(agent).ToolsKey
	bound := input.BoundAgent{
		Agent: facts, ToolsKey: toolsKey, CodeMode: l.Agents.codeMode(agent, runtimes),
		Containers: l.containersOf(ctx, agent), Unread: unread("stored sessions", err),
		SessionFolders: []string{l.Canon(agent.Sandbox.WorkspaceRoot)},
	}
	if entry := len(toolsKey) - 1; entry > 0 {
		bound.ModelsKey = below(toolsKey[:entry], "models")
	}
	for _, folder := range []string{"sandboxes", "sandbox", "attachments", "worktrees"} {
		bound.SessionFolders = append(bound.SessionFolders, l.Canon(l.inst.State.Path(folder)))
	}
	return bound
}

func (l *Look) containersOf(ctx context.Context, agent config.Agent) (found []input.BoundContainer) {
	sandbox := agent.Sandbox
	if sandbox.Mode == "off" || !container.Supported(l.inst.Release, sandbox.Backend) {
		return nil
	}
	engine := l.Containers.Engine(sandbox.Backend)
	all, _ := engine.List(ctx) // an engine that is down runs no command
	for _, summary := range all {
		serves := summary.Agent(l.inst.Config.UnassignedAgent) == agent.ID ||
			slices.Contains(l.Containers.SharedBy(engine, summary.Name), agent.ID)
		if summary.Kind != "sandbox" || !serves || !strings.HasPrefix(summary.Name, sandbox.Docker.ContainerPrefix) {
			continue
		}
		facts := input.BoundContainer{Name: summary.Name, Engine: engine.Backend()}
		for _, mount := range summary.Mounts {
			facts.Mounts = append(facts.Mounts, l.Places.Mounts(mount)...)
		}
		found = append(found, facts)
	}
	return found
}
