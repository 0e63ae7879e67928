package facts

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/policy"
)

// worker holds the facts that all workers of one agent share.
type worker struct {
	agent   input.Agent
	sandbox input.Sandbox
}

// addWorkerFacts also gives the worker's stored session.
func (a *Agents) addWorkerFacts(ctx context.Context, in *input.Gate, agent config.Agent) config.Session {
	shared := a.workers.get(agent.ID, func() worker {
		facts := a.agentFacts(agent)
		return worker{facts, a.sandboxFacts(agent, facts.SandboxKey)}
	})
	in.Agent, in.Sandbox = shared.agent, shared.sandbox

	session, err := a.inst.Session(ctx, agent.ID, in.Session.Key)
	if err != nil {
		in.Session.Problem = err.Error()
	}
	in.Session.ExecHost, in.Session.ExecNode = session.ExecHost, session.ExecNode
	in.Session.SandboxMode, in.Session.Sandbox = session.SandboxMode, session.Sandbox

	a.addRuntimes(in, agent, session)
	in.Tools = a.toolsUnder(agent, session, cmp.Or(a.model, session.Model, agent.Model))
	return session
}

func (a *Agents) toolsUnder(agent config.Agent, session config.Session, model string) input.Tools {
	tools := a.tools.get(toolsKey{agent.ID, model}, func() input.Tools {
		return toolPolicy{a.inst.Release.Tools, a.inst.Config, agent, a.agentFacts(agent).ToolsKey}.facts(model)
	})
	if len(session.InheritedAllow)+len(session.InheritedDeny) > 0 {
		inherited := newLayer(a.inst.Release.Tools, "inherited", session.InheritedAllow, session.InheritedDeny)
		tools.Layers = append(slices.Clip(tools.Layers), inherited)
	}
	return tools
}

func (a *Agents) addRuntimes(in *input.Gate, agent config.Agent, session config.Session) {
	runtimes := a.Runtimes(agent, session)
	in.CodeMode = a.codeMode(agent, runtimes)
	for _, runtime := range runtimes {
		if runtime.ID != config.CodeModeRuntime {
			in.Runtimes = append(in.Runtimes, runtime)
		}
	}
}

// codeMode names the models among some runtimes that may get the Node executor, and where to choose another.
func (a *Agents) codeMode(agent config.Agent, runtimes []input.Runtime) (facts input.CodeMode) {
	for _, runtime := range runtimes {
		if runtime.ID == config.CodeModeRuntime && !slices.Contains(facts.Models, runtime.Via) {
			facts.Models = append(facts.Models, runtime.Via)
		}
	}
	if cfg := a.inst.Config; len(facts.Models) > 0 && !cfg.QuickJSBlocked() {
		facts.Key, facts.Shorthand = below(a.agentFacts(agent).ToolsKey, "codeMode"), cfg.CodeModeShorthand(agent)
	}
	return facts
}

func (a *Agents) agentFacts(agent config.Agent) input.Agent {
	facts := input.Agent{
		ID: agent.ID, Listed: agent.Listed, Workspace: a.paths.Canon(agent.Workspace),
		HookKeys: a.inst.Config.HookKeys(agent),
	}
	facts.WorkspaceLinked = facts.Workspace != filepath.ToSlash(filepath.Clean(agent.Workspace))
	switch entry := policy.Key(agent.Key); {
	case entry != nil:
		facts.SandboxKey, facts.ToolsKey = below(entry, "sandbox"), below(entry, "tools")
	case !agent.Listed:
		// Only the defaults reach this agent, and changing those would change every other one.
	case a.inst.Release.KeyedRoster:
		entry = policy.Key{"agents", "entries", agent.ID}
		facts.SandboxKey, facts.ToolsKey = below(entry, "sandbox"), below(entry, "tools")
	default:
		facts.SandboxKey, facts.ToolsKey = policy.Key{"agents", "defaults", "sandbox"}, policy.Key{"tools"}
	}
	return facts
}

// below names a key inside a config block. Below no block there is no key.
func below(block policy.Key, names ...any) policy.Key {
	if len(block) == 0 {
		return nil
	}
	return slices.Concat(block, names)
}

func (a *Agents) sandboxFacts(agent config.Agent, own policy.Key) input.Sandbox {
	config, settings := a.inst.Config, agent.SessionSandbox
	docker := settings.Docker
	facts := input.Sandbox{
		Mode: settings.Mode, Backend: settings.Backend, Scope: agent.Sandbox.Scope, WorkspaceAccess: settings.WorkspaceAccess,
		Image: docker.Image, Network: docker.Network, ReadOnlyRoot: docker.ReadOnlyRoot, CapDrop: docker.CapDrop,
		ElevatedGlobal: onOrOff(config.Tools.Elevated), ElevatedAgent: onOrOff(agent.Tools.Elevated),
		ElevatedFor: config.ElevatedChannels(agent),
		ExecHost:    cmp.Or(agent.Tools.ExecHost, config.Tools.ExecHost, "auto"),
		HostBrowser: settings.HostBrowser, SessionTools: config.SandboxSessionTools,
		SessionVisibility: config.SessionVisibility,
	}
	for name, flag := range map[string]*bool{
		"dangerouslyAllowReservedContainerTargets": docker.AllowReservedTargets,
		"dangerouslyAllowExternalBindSources":      docker.AllowExternalBinds,
		"dangerouslyAllowContainerNamespaceJoin":   docker.AllowNamespaceJoin,
	} {
		if isTrue(flag) {
			facts.Overrides = append(facts.Overrides, name)
		}
	}
	slices.Sort(facts.Overrides)

	for _, spec := range docker.Binds {
		bind := input.Bind{Spec: spec}
		if mount, err := container.ParseBind(spec); err == nil {
			bind.Source, bind.Resolved = filepath.ToSlash(mount.Source), a.paths.Canon(a.paths.PathMap.ToGateway(mount.Source))
			if a.paths.PathMap.Hides(mount.Source) {
				bind.Resolved = "the engine's own " + bind.Source
			}
			bind.Target, bind.Writable = mount.Target, mount.Writable
		}
		facts.Binds = append(facts.Binds, bind)
	}
	global := len(config.DefaultBinds())
	facts.BindLists = []input.Written{
		{Key: policy.Key{"agents", "defaults", "sandbox", "docker", "binds"}, Entries: docker.Binds[:global]},
		{Key: below(own, "docker", "binds"), Entries: docker.Binds[global:]},
	}
	return facts
}

func onOrOff(flag *bool) string {
	switch {
	case flag == nil:
		return "unset"
	case *flag:
		return "on"
	}
	return "off"
}
