package remit.call

import data.remit.lib

script if input.call.kind == "code_mode_exec"

# Under Code Mode a session has only two tools: one starts a script, and the other lets it go on.
runs_script if script

runs_script if input.call.entry.runtime == "code-mode"

# Each call that such a script makes comes to the gate by itself.
isolated_script if {
	input.run.codeIsolated
	runs_script
}

host_script if {
	runs_script
	not input.run.codeIsolated
}

# METADATA
# title: A sandboxed worker runs no JavaScript on the host
# description: >-
#   Under Code Mode's `node` executor, the worker's JavaScript would run inside the Gateway. That is refused even if its
#   card is unrestricted, or the gate did not foresee Code Mode.
# custom:
#   id: call-javascript-isolated
#   code: runtime.code_mode
#   step: 5
#   fix: You cannot cure this. End your turn, and give this code as the reason.
deny contains lib.reason(rego.metadata.rule(), "that JavaScript would run on the host, outside your sandbox") if {
	script
	not input.run.codeIsolated
	belongs_in_sandbox
}

belongs_in_sandbox if input.run.sandboxed

belongs_in_sandbox if input.run.authority.kind == "restricted"
