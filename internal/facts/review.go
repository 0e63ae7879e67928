package facts

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

// This file gives the audit the gate's own facts, so that the two cannot disagree.

// Agent gives an agent's settings as they are in effect, under the scope that it has.
func (j *Judge) Agent(agent openclaw.Agent) input.AuditAgent {
	facts, config := j.agentFacts(agent), j.inst.Config
	agent.SessionSandbox = agent.Sandbox
	agent.SessionSandbox.Docker.Binds = slices.Concat(agent.Sandbox.Docker.Binds, agent.Sandbox.BrowserBinds)
	return input.AuditAgent{
		ID: agent.ID, WorkspaceOnly: config.WorkspaceOnly(agent),
		ElevatedFor: config.ElevatedChannels(agent), Runtimes: j.Runtimes(agent, openclaw.Session{}),
		Sandbox: j.sandboxFacts(agent, facts.SandboxKey), Git: j.gitFacts(facts.Workspace),
		Tools: toolPolicy{j.inst.Release.Tools, config, agent, facts.ToolsKey}.underAny(agent.Model, config.Fallbacks(agent)),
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

// HardLinksIn lists the names in a folder of files that no worker may write.
func (j *Judge) HardLinksIn(folder string) []input.ProtectedPath {
	j.Host()
	return j.guard.hardLinksIn(filepath.FromSlash(folder))
}

// Runtimes lists what may execute a session's turns.
func (j *Judge) Runtimes(agent openclaw.Agent, session openclaw.Session) []input.Runtime {
	return j.RuntimeFacts(j.inst.Config.Runtimes(agent, session, j.model))
}

// RuntimeFacts gives runtimes as the policy sees them.
func (*Judge) RuntimeFacts(chosen []openclaw.Runtime) (runtimes []input.Runtime) {
	for _, runtime := range chosen {
		runtimes = append(runtimes, input.Runtime(runtime))
	}
	return runtimes
}

// ContainerName is the name of the container that OpenClaw would give a session in that folder.
func (j *Judge) ContainerName(agent openclaw.Agent, folder, session string) string {
	return j.expected(context.Background(), agent, folder, session).Name
}

// Container sets that container beside the one that today's config would make.
func (j *Judge) Container(ctx context.Context, agent openclaw.Agent, folder, session string) (input.Container, error) {
	in := input.Gate{Session: input.Session{Key: session}, Sandbox: input.Sandbox{Image: agent.Sandbox.Docker.Image}}
	err := j.addContainerFacts(ctx, &in, agent, folder)
	if err == nil && in.Engine.Problem != "" {
		err = errors.New(in.Engine.Problem)
	}
	return in.Container, err
}
