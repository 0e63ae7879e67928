package facts

import (
	"context"
	"slices"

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
	in.Gateway.Jobs, in.Gateway.Services = jobs.OnHost, l.LocalServices()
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
		if !l.serves(ctx, engine, summary, agent) {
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

// serves leaves out the containers of another installation on the same engine, whose agents may have the same ids.
func (l *Look) serves(ctx context.Context, engine *container.Engine, c container.Summary, agent config.Agent) bool {
	if slices.Contains(l.Containers.SharedBy(engine, c.Name), agent.ID) {
		return true
	}
	if c.Kind != "sandbox" || c.Agent(l.inst.Config.UnassignedAgent) != agent.ID {
		return false
	}
	registry, _ := l.inst.Registry(ctx) // OpenClaw finds a container by its name alone
	_, registered := registry[c.Name]
	return registered ||
		slices.ContainsFunc([]string{agent.Workspace, l.Canon(agent.Workspace)}, func(folder string) bool {
			return l.Containers.Name(ctx, agent, folder, c.Session()) == c.Name
		})
}
