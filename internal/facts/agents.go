package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

// Agents gives the settings of agents and of their workers.
type Agents struct {
	inst  *openclaw.Installation
	paths *Paths
	model string // of the run, when that is not the agent's own

	byID    memo[string, openclaw.Agent]
	workers memo[string, worker]
	tools   memo[toolsKey, input.Tools]
}

// Of finds the agent that would work on a card.
func (a *Agents) Of(card board.WorkOrder) (openclaw.Agent, bool) {
	if a.inst.Config == nil {
		return openclaw.Agent{}, false
	}
	id := cmp.Or(strings.TrimSpace(card.AgentID), a.inst.Config.UnassignedAgent)
	if id == "" {
		return openclaw.Agent{}, false
	}
	return a.byID.get(id, func() openclaw.Agent { return a.inst.Config.Agent(id) }), true
}

// InEffect gives an agent's settings under the scope that it has, and not as a worker would have them.
func (a *Agents) InEffect(agent openclaw.Agent) input.AuditAgent {
	facts, config := a.agentFacts(agent), a.inst.Config
	agent.SessionSandbox = agent.Sandbox
	agent.SessionSandbox.Docker.Binds = slices.Concat(agent.Sandbox.Docker.Binds, agent.Sandbox.BrowserBinds)
	tools := toolPolicy{a.inst.Release.Tools, config, agent, facts.ToolsKey}
	return input.AuditAgent{
		ID:            agent.ID,
		WorkspaceOnly: config.WorkspaceOnly(agent),
		ElevatedFor:   config.ElevatedChannels(agent),
		Runtimes:      a.Runtimes(agent, openclaw.Session{}),
		Sandbox:       a.sandboxFacts(agent, facts.SandboxKey),
		Tools:         tools.underAny(agent.Model, config.Fallbacks(agent)),
	}
}

// underAny keeps the layers that hold whichever of the models answers.
func (t toolPolicy) underAny(model string, fallbacks []string) input.Tools {
	tools := t.facts(model)
	for _, fallback := range fallbacks {
		others := t.facts(fallback).Layers
		tools.Layers = slices.DeleteFunc(tools.Layers, func(layer input.ToolLayer) bool {
			return !slices.ContainsFunc(others, func(other input.ToolLayer) bool {
				return slices.Equal(layer.Allow, other.Allow) && slices.Equal(layer.Deny, other.Deny)
			})
		})
	}
	return tools
}

// Runtimes lists what may execute a session's turns.
func (a *Agents) Runtimes(agent openclaw.Agent, session openclaw.Session) []input.Runtime {
	return a.RuntimeFacts(a.inst.Config.Runtimes(agent, session, a.model))
}

// RuntimeFacts gives runtimes as the policy sees them.
func (*Agents) RuntimeFacts(chosen []openclaw.Runtime) (runtimes []input.Runtime) {
	for _, runtime := range chosen {
		runtimes = append(runtimes, input.Runtime(runtime))
	}
	return runtimes
}
