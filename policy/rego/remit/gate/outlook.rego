# Warnings about cards that OpenClaw starts, and that then go otherwise than their author meant.
package remit.gate

import data.remit.access
import data.remit.lib

unconfined if {
	readable
	authority.unrestricted
	input.agent.id != ""
}

default sandboxed := false

sandboxed if {
	mode_on
	input.session.sandboxMode != "off"
}

other_folder := "a new worktree" if {
	input.card.workspace.kind == "worktree"
} else := target if {
	not access.fits_sandbox(target, input.agent.workspace)
}

can_report(layer) if {
	every name in required_tools { access.lets_through(layer, access.at_run_time(input.tools, name)) }
}

# METADATA
# title: A sandboxed worker stays in its agent's workspace
# description: >-
#   OpenClaw lets an unrestricted card name any folder, but a sandboxed run in another than the agent's
#   workspace fails with "cwd override is not supported".
# custom:
#   id: sandboxed-cwd-supported
#   code: worker.cwd_unsupported
#   stage: authority
#   step: 220
#   fix: Make it a scratch card, or assign it to an agent that has this folder as its workspace or has no sandbox.
warn contains lib.reason(rego.metadata.rule(), message) if {
	unconfined
	sandboxed
	message := about_agent(sprintf("is sandboxed, so OpenClaw will fail its run in %s", [other_folder]))
}

# METADATA
# title: A worktree card gets a worktree
# description: OpenClaw makes no worktree for a restricted card. Its worker changes the checkout itself.
# custom:
#   id: worktree-made
#   code: worker.no_worktree
#   stage: confinement
#   step: 221
#   fix: Make it a `dir` card if that is meant, or give the agent a clone of its own.
warn contains lib.reason(rego.metadata.rule(), sprintf("the worker will run in the main checkout %s", [target])) if {
	confined
	aimed
	input.card.workspace.kind == "worktree"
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
	layers := [layer.name | some layer in access.layers_of(input.tools.layers, sandboxed, true); not can_report(layer)]
	layers != []
	message := about_agent(sprintf("lacks tools to report with (blocked by the tool policy of: %s)", [lib.listed(layers)]))
}
