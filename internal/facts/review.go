package facts

import (
	"context"
	"errors"
	"slices"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// This file gives the audit the gate's own facts, so that the two cannot disagree.

// Agent gives an agent's settings as they are in effect, under the scope that it has.
func (j *Judge) Agent(agent openclaw.Agent) policy.AuditAgent {
	facts, config := j.agentFacts(agent), j.inst.Config
	agent.SessionSandbox = agent.Sandbox
	agent.SessionSandbox.Docker.Binds = slices.Concat(agent.Sandbox.Docker.Binds, agent.Sandbox.BrowserBinds)
	return policy.AuditAgent{
		ID: agent.ID, WorkspaceOnly: j.workspaceOnly(agent),
		ElevatedFor: config.ElevatedChannels(agent), Runtimes: j.Runtimes(agent, openclaw.Session{}),
		Sandbox: j.sandboxFacts(agent, facts.SandboxKey), Git: gitFacts(facts.Workspace),
		Tools: toolPolicy{j.inst.Release.Tools, config, agent, facts.ToolsKey}.facts(agent.Model),
	}
}

// Runtimes lists what may execute a session's turns.
func (j *Judge) Runtimes(agent openclaw.Agent, session openclaw.Session) (runtimes []policy.Runtime) {
	for _, runtime := range j.inst.Config.Runtimes(agent, session, j.model) {
		runtimes = append(runtimes, policy.Runtime(runtime))
	}
	return runtimes
}

// ContainerName is the name of the container that OpenClaw would give a session in that folder.
func (j *Judge) ContainerName(agent openclaw.Agent, folder, session string) string {
	return j.expected(context.Background(), agent, folder, session).Name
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
