# Only OpenClaw's own runtime has been seen to bring every tool call to the plugin.
package remit.gaps

import data.remit.access
import data.remit.lib

# These run a provider's models in place of OpenClaw's own runtime, which can run them with the same login.
harnesses := {"codex", "copilot"}

runtimes_of(agent) := array.flatten([agent.runtimes, agent.subagentRuntimes, agent.sideRuntimes, [runtime |
	some stored in agent.sessions
	some runtime in stored.runtimes
]])

unjudged(_, runtime) if access.works_on_host(runtime)

unjudged(subject, runtime) if {
	runtime.id in harnesses
	on_host(subject.agent)
	not runtime.id in {runner.runtime | some runner in subject.runners}
}

# METADATA
# title: A bound agent may run in a harness that has tools of its own
# description: >-
#   Outside a sandbox, not every tool of the Codex and Copilot harnesses is known to reach the plugin. OpenClaw prefers
#   Codex for OpenAI's models unless a setting says otherwise.
# custom:
#   id: gap-harness
#   code: grants.runtime
#   severity: error
#   setting: model
#   fix: Set `agentRuntime.id` to `openclaw` for that model, in the agent's `models`.
found contains closed_by(gap(rego.metadata.rule(), subject.agent, "/", text), cure) if {
	some subject in bound
	some runner in subject.runners
	runner.runtime in harnesses
	on_host(subject.agent)
	text := sprintf("may run %s on %s, whose own tools are not all known to be judged", [runner.model, runner.runtime])
	cure := lib.setting(subject.modelsKey, [runner.model, "agentRuntime", "id"], "openclaw")
}

# METADATA
# title: A bound agent may run in another program
# description: >-
#   An ACP agent's own tools pass no hook, and not all of a CLI back end's are known to. Either runs on the host, even
#   for a sandboxed agent. The runtime may be that of a fallback, a subagent, a heartbeat, a job, a binding or one
#   session.
# custom:
#   id: gap-runtime
#   code: grants.runtime
#   severity: error
#   setting: model
#   fix: >-
#     Take away what chooses that runtime, so that the agent runs on `openclaw`. If it must run there, say so with
#     `host: true` in its entry.
found contains gap(rego.metadata.rule(), subject.agent, "/", text) if {
	some subject in bound
	some runtime in runtimes_of(subject.agent)
	unjudged(subject, runtime)
	text := sprintf("may work in %s (chosen by %s), where its grants do not hold", [runtime.id, runtime.via])
}

# METADATA
# title: A bound agent's JavaScript would run on the host
# description: >-
#   Under Code Mode a model calls its tools from JavaScript. The default executor, `node`, runs that in the Gateway's
#   own process, so the plugin refuses it, and the agent is left with no tool.
# custom:
#   id: gap-code-mode
#   code: runtime.code_mode
#   severity: error
#   setting: tools.codeMode
#   fix: Set the agent's `tools.codeMode.executor` to `quickjs`, and do not disable the plugin `code-mode-quickjs`.
found contains closed_by(gap(rego.metadata.rule(), subject.agent, "", text), lib.choose_quickjs(subject.codeMode)) if {
	some subject in bound
	subject.codeMode.models != []
	text := sprintf(
		"can call no tool under Code Mode (with %s), since its JavaScript would run on the host and is refused",
		[lib.listed(subject.codeMode.models)],
	)
}
