package remit.call

import data.remit.lib

# METADATA
# title: A confined worker runs no JavaScript on the host
# description: >-
#   The gate foresees Code Mode from the config. If it engages all the same with the `node` executor, its JavaScript
#   would run inside the Gateway.
# custom:
#   code: runtime.code_mode
#   step: 5
#   fix: You cannot cure this. End your turn, and give this code as the reason.
deny contains lib.reason(rego.metadata.rule(), "that JavaScript would run on the host, outside your sandbox") if {
	input.call.kind == "code_mode_exec"
	input.run.codeOnHost
	input.run.authority.kind == "restricted"
}
