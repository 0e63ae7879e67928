package judge

import (
	"context"
	"errors"
	"slices"

	"github.com/remit/remit/internal/container"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// This file gives the audit the gate's own facts, so that the two cannot disagree.

// Engine is the engine that the Gateway would use.
func (j *Judge) Engine() *container.Engine { return j.engine }

// Host names the paths that a worker must not reach. It is empty when the config does not load.
func (j *Judge) Host() policy.Host { return j.base.Host }

// Agent gives an agent's settings as they are in effect, under the scope that it has.
func (j *Judge) Agent(agent openclaw.Agent) policy.AuditAgent {
	facts, config := j.agentFacts(agent), j.inst.Config
	agent.SessionSandbox = agent.Sandbox
	agent.SessionSandbox.Docker.Binds = slices.Concat(agent.Sandbox.Docker.Binds, agent.Sandbox.BrowserBinds)
	return policy.AuditAgent{
		ID: agent.ID, WorkspaceOnly: j.workspaceOnly(agent),
		ElevatedFor: config.Tools.ElevatedFor,
		Sandbox:     j.sandboxFacts(agent, facts.SandboxKey), Git: gitFacts(facts.Workspace),
		Tools: toolPolicy{j.inst.Release.Tools, config, agent, facts.ToolsKey}.facts(agent.Model),
	}
}

// ContainerName is the name of the container that OpenClaw would give a session in that folder.
func (j *Judge) ContainerName(agent openclaw.Agent, folder, session string) string {
	return j.expected(agent, folder, session, j.inst.Release.Recipe).Name
}

// Container sets that container beside the one that today's config would make.
func (j *Judge) Container(ctx context.Context, agent openclaw.Agent, folder, session string) (policy.Container, error) {
	in := policy.Input{Session: policy.Session{Key: session}, Sandbox: policy.Sandbox{Image: agent.Sandbox.Docker.Image}}
	err := j.addContainerFacts(ctx, &in, agent, folder)
	if err == nil && in.Engine.Problem != "" {
		err = errors.New(in.Engine.Problem)
	}
	return in.Container, err
}
