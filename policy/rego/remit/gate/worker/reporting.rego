package remit.gate.worker

import data.remit.access
import data.remit.lib

can_report(layer) if {
	every name in required_tools { access.lets_through(layer, access.at_run_time(input.tools, name)) }
}

# METADATA
# title: An unrestricted worker can report on its card
# description: >-
#   OpenClaw starts an unrestricted card without looking at its tools. A worker that lacks `workboard_heartbeat`,
#   `workboard_complete` or `workboard_block` cannot say how its work went.
# custom:
#   id: unrestricted-worker-reports
#   code: worker.cannot_report
#   stage: authority
#   step: 222
#   fix: Allow the three tools in each layer named. For the sandbox, add them to `tools.sandbox.tools.alsoAllow`.
warn contains lib.reason(rego.metadata.rule(), message) if {
	unconfined
	applying := access.layers_of(input.tools.layers, sandboxed, true)
	layers := [layer.name | some layer in applying; not can_report(layer)]
	layers != []
	message := about_agent(sprintf("lacks tools to report with (blocked by the tool policy of: %s)", [lib.listed(layers)]))
}
