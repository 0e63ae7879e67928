package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
)

// Agents gives the settings of agents and of their workers.
type Agents struct {
	inst  *openclaw.Installation
	paths *Paths
	model string // of the run, when that is not the agent's own

	byID    memo[string, config.Agent]
	workers memo[string, worker]
	tools   memo[toolsKey, input.Tools]
}

// Of finds the agent that would work on a card.
func (a *Agents) Of(card board.WorkOrder) (config.Agent, bool) {
	if a.inst.Config == nil {
		return config.Agent{}, false
	}
	id := cmp.Or(strings.TrimSpace(card.AgentID), a.inst.Config.UnassignedAgent)
	if id == "" {
		return config.Agent{}, false
	}
	return a.byID.get(id, func() config.Agent { return a.inst.Config.Agent(id) }), true
}

// inEffect gives an agent's settings under the scope that it has, and not as a worker would have them.
func (a *Agents) inEffect(agent config.Agent, otherModels []string) input.AuditAgent {
	facts, cfg := a.agentFacts(agent), a.inst.Config
	agent.SessionSandbox = agent.Sandbox
	agent.SessionSandbox.Docker.Binds = slices.Concat(agent.Sandbox.Docker.Binds, agent.Sandbox.BrowserBinds)
	tools := toolPolicy{a.inst.Release.Tools, cfg, agent, facts.ToolsKey}
	return input.AuditAgent{
		ID:            agent.ID,
		WorkspaceOnly: cfg.WorkspaceOnly(agent),
		ElevatedFor:   cfg.ElevatedChannels(agent),
		Runtimes:      a.Runtimes(agent, config.Session{}),
		Sandbox:       a.sandboxFacts(agent, facts.SandboxKey),
		Tools:         tools.underAny(agent.Model, slices.Concat(cfg.Fallbacks(agent), otherModels)),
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
func (a *Agents) Runtimes(agent config.Agent, session config.Session) []input.Runtime {
	return a.RuntimeFacts(a.inst.Config.Runtimes(agent, session, a.model))
}

// RuntimeFacts gives runtimes as the policy sees them.
func (*Agents) RuntimeFacts(chosen []config.Runtime) (runtimes []input.Runtime) {
	for _, runtime := range chosen {
		runtimes = append(runtimes, input.Runtime(runtime))
	}
	return runtimes
}
