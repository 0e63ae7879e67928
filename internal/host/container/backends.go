package container

import (
	"slices"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/release"
)

// ConnectTo gives the engine of the backend Docker or Podman.
func ConnectTo(backend string, env map[string]string) *Engine {
	if backend == Podman {
		return ConnectPodman(env)
	}
	return Connect(env)
}

// Supported reports whether a backend is an engine that the release can use.
func Supported(release release.Release, backend string) bool {
	return backend == Docker || backend == Podman && release.Recipe.PodmanRuntime != ""
}

// Backends lists the engines that some agent's sandbox uses. With none, it is Docker, OpenClaw's default.
func Backends(inst *openclaw.Installation) []string {
	var used []string
	for _, agent := range valueOf(inst.Config).Roster {
		backend := agent.Sandbox.Backend
		if agent.Sandbox.Mode != "off" && Supported(inst.Release, backend) && !slices.Contains(used, backend) {
			used = append(used, backend)
		}
	}
	if len(used) == 0 {
		return []string{Docker}
	}
	slices.Sort(used)
	return used
}

// Sharers holds the agents that the config sends to each container of scope "shared".
type Sharers map[[2]string][]string

// FindSharers reads them off the config.
func FindSharers(inst *openclaw.Installation) Sharers {
	sharers := Sharers{}
	for _, agent := range valueOf(inst.Config).Roster {
		if agent.Sandbox.Mode != "off" && agent.Sandbox.Scope == sharedScope {
			plan := NewPlan(Spec{
				State: inst.State, Release: inst.Release, AgentID: agent.ID, Workspace: agent.Workspace, Sandbox: agent.Sandbox,
			})
			key := [2]string{agent.Sandbox.Backend, plan.For("").Name}
			sharers[key] = append(sharers[key], agent.ID)
		}
	}
	return sharers
}

// Of lists the agents that share a container, in the order of the config.
func (s Sharers) Of(backend, name string) []string { return s[[2]string{backend, name}] }
