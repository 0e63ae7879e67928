package audit

import (
	"strings"

	"github.com/remit/remit/internal/container"
	"github.com/remit/remit/policy"
)

func (r *review) gatherAgents() {
	if r.inst.ConfigErr != nil {
		r.facts.Config.Problem = r.inst.ConfigErr.Error()
		r.missed("agents, their workspaces and the plugin: the config does not load")
		return
	}
	for _, agent := range r.inst.Config.Roster {
		facts := r.judge.Agent(agent)
		facts.Workspace = r.places.of(agent.Workspace)
		for _, bind := range facts.Sandbox.Binds {
			if bind.Source != "" {
				facts.Binds = append(facts.Binds, r.mounts(container.Mount{Source: bind.Source, Target: bind.Target, Writable: bind.Writable})...)
			}
		}
		if sandbox := agent.Sandbox; sandbox.Mode != "off" && sandbox.WorkspaceAccess != "rw" && sandbox.WorkspaceRoot != r.inst.State.Path("sandboxes") {
			facts.Binds = append(facts.Binds,
				policy.AuditMount{Source: r.places.of(sandbox.WorkspaceRoot), Target: sandbox.Docker.Workdir, Writable: sandbox.WorkspaceAccess == "none"})
		}
		r.facts.Agents = append(r.facts.Agents, facts)
		if agent.Sandbox.Mode != "off" && agent.Sandbox.Backend != "docker" {
			r.missed("the sandboxes of agent %s: remit cannot list those of the %s backend", agent.ID, agent.Sandbox.Backend)
		}
		if len(agent.Ambient) > 0 {
			r.unseen("the Gateway's own surroundings: agent %s was resolved with remit's (%s)", agent.ID, strings.Join(agent.Ambient, ", "))
		}
	}
}
