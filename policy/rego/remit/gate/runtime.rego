package remit.gate

import data.remit.lib

# METADATA
# title: The worker's runtime uses the sandbox
# description: >-
#   A CLI back end or an ACP harness runs on the host with tools of its own. OpenClaw's embedded runtime and the
#   Codex and Copilot harnesses send a sandboxed session's tools through the sandbox. Any other runtime is
#   refused, for a fallback model too.
# custom:
#   code: runtime.unconfined
#   stage: confinement
#   step: 105
#   fix: Give the agent a model, and fallbacks, whose `agentRuntime.id` is `openclaw`, or use another agent.
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	some runtime in input.runtimes
	not runtime.id in lib.confining_runtimes
	message := about_agent(sprintf("would work in %s, outside the sandbox (chosen by %s)", [runtime.id, runtime.via]))
}
