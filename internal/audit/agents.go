package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
)

func (r *review) gatherAgents() {
	if r.inst.ConfigErr != nil {
		r.facts.Config.Problem = r.inst.ConfigErr.Problem()
		r.missed("agents, their workspaces and the plugin: the config does not load")
		return
	}
	for _, agent := range r.inst.Config.Roster {
		r.facts.Agents = append(r.facts.Agents, r.agentFacts(agent))
		if agent.Sandbox.Mode != "off" && !slices.Contains(r.inst.Release.Backends, agent.Sandbox.Backend) {
			r.missed("the sandboxes of agent %s: remit cannot list those of the %s backend", agent.ID, agent.Sandbox.Backend)
		}
		if len(agent.Ambient) > 0 {
			r.unseen("the Gateway's own surroundings: agent %s was resolved with remit's (%s)",
				agent.ID, strings.Join(agent.Ambient, ", "))
		}
	}
}

func (r *review) agentFacts(agent config.Agent) input.AuditAgent {
	facts, reach := r.look.Agents.InEffect(agent), r.inst.Config.BeyondWorkspace(agent)
	facts.Workspace = r.places.of(agent.Workspace)
	facts.Git = r.look.Checkouts.At(facts.Workspace.Path)
	facts.Cwd = r.places.of(reach.Cwd)
	facts.Memory = r.places.all(reach.Memory)
	facts.MaySpawn, facts.ExecDenied = reach.MaySpawn, reach.ExecDenied
	facts.SubagentRuntimes = r.look.Agents.RuntimeFacts(reach.SubagentRuntimes)
	facts.SideRuntimes = r.look.Agents.RuntimeFacts(reach.SideRuntimes)
	for _, bind := range facts.Sandbox.Binds {
		if bind.Source != "" {
			facts.Binds = append(facts.Binds,
				r.mounts(container.Mount{Source: bind.Source, Target: bind.Target, Writable: bind.Writable})...)
		}
	}
	if sandbox := agent.Sandbox; sandbox.Mode != "off" && sandbox.WorkspaceAccess != "rw" &&
		sandbox.WorkspaceRoot != r.inst.State.Path("sandboxes") {
		facts.Binds = append(facts.Binds,
			input.AuditMount{
				Source:   r.places.of(sandbox.WorkspaceRoot),
				Target:   sandbox.Docker.Workdir,
				Writable: sandbox.WorkspaceAccess == "none",
			})
	}
	return facts
}

// sessionFacts keeps one session for each distinct set of overrides.
func (r *review) sessionFacts(ctx context.Context, agent config.Agent) (facts []input.AuditSession) {
	sessions, err := r.inst.Overrides(ctx, agent.ID)
	if err != nil {
		r.missed("what the sessions of agent %s override: %v", agent.ID, err)
	}
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(sessions)) {
		s := sessions[key]
		runtimes := r.look.Agents.Runtimes(agent, s)
		if overrides := fmt.Sprintf("%q %q",
			[]string{s.ExecHost, s.ExecNode, s.SandboxMode, s.Permission, s.Root}, runtimes); !seen[overrides] {
			seen[overrides] = true
			facts = append(facts, input.AuditSession{
				Key: key, ExecHost: s.ExecHost, ExecNode: s.ExecNode, SandboxMode: s.SandboxMode, Permission: s.Permission,
				Root: r.places.of(s.Root), Runtimes: runtimes,
			})
		}
	}
	return facts
}
