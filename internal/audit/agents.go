package audit

import (
	"slices"
	"strings"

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
		if agent.OnKernel() {
			r.noteOnKernel(agent)
		} else if agent.Sandbox.Mode != "off" && !slices.Contains(r.inst.Release.Backends, agent.Sandbox.Backend) {
			r.missed("the sandboxes of agent %s: remit cannot list those of the %s backend", agent.ID, agent.Sandbox.Backend)
		}
		if len(agent.Ambient) > 0 {
			r.unseen("the Gateway's own surroundings: agent %s was resolved with remit's (%s)",
				agent.ID, strings.Join(agent.Ambient, ", "))
		}
	}
}

func (r *review) agentFacts(agent config.Agent) input.AuditAgent {
	facts := r.look.Agent(agent)
	facts.Git = r.look.Checkouts.At(facts.Workspace.Path)
	return facts
}
