package remit.gate.worker

import data.remit.access
import data.remit.lib

# METADATA
# title: The worker's runtime uses the sandbox
# description: >-
#   A CLI back end or an ACP harness runs on the host with tools of its own. OpenClaw's embedded runtime and the
#   Codex and Copilot harnesses send a sandboxed session's tools through the sandbox. Any other runtime is
#   refused, for a fallback model too.
# custom:
#   id: runtime-sandboxed
#   code: runtime.unconfined
#   stage: confinement
#   step: 105
#   fix: Give the agent a model, and fallbacks, whose `agentRuntime.id` is `openclaw`, or use another agent.
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	some runtime in input.runtimes
	not access.confining(runtime)
	message := about_agent(sprintf("would work in %s, outside the sandbox (chosen by %s)", [runtime.id, runtime.via]))
}

# METADATA
# title: The worker's JavaScript is isolated
# description: >-
#   Under Code Mode a model calls its tools from JavaScript. The default executor, `node`, runs that in the
#   Gateway's own process, even for a sandboxed worker. With no setting, most current models get Code Mode. A model
#   counts unless Code Mode is off for it, or the config alone describes it and does not mark it `preferred`.
# custom:
#   id: javascript-isolated
#   code: runtime.code_mode
#   stage: confinement
#   step: 106
#   fix: Set the agent's `tools.codeMode.executor` to `quickjs`, and do not disable the plugin `code-mode-quickjs`.
deny contains lib.curable(rego.metadata.rule(), javascript_on_host, choose_quickjs) if confined

# METADATA
# title: A sandboxed worker's JavaScript is isolated
# description: >-
#   An unrestricted card may start, but its agent has a sandbox, so the plugin refuses any JavaScript that would run
#   outside that. Under Code Mode the worker can then call no tool.
# custom:
#   id: unrestricted-javascript-isolated
#   code: runtime.code_mode
#   stage: authority
#   step: 106
#   fix: Set the agent's `tools.codeMode.executor` to `quickjs`, or the plugin will refuse its worker's JavaScript.
warn contains lib.curable(rego.metadata.rule(), javascript_on_host, choose_quickjs) if {
	unconfined
	access.sandboxes_workers(input.sandbox)
}

javascript_on_host := about_agent(sprintf("could run JavaScript on the host (Code Mode with %s)", [models])) if {
	input.codeMode.models != []
	models := lib.listed(input.codeMode.models)
}

choose_quickjs := lib.choose_quickjs(input.codeMode)
