package remit.gate.worker

import data.remit.access
import data.remit.lib

session_routes contains sprintf("exec host %s", [input.session.execHost]) if {
	access.exec_leaves(input.session.execHost)
}

session_routes contains sprintf("node %s", [input.session.execNode]) if input.session.execNode != ""

# METADATA
# title: The worker's stored session can be read
# description: A stored session can override the sandbox, so one that cannot be read is not trusted.
# custom:
#   id: session-readable
#   code: session.unreadable
#   stage: confinement
#   step: 99
#   fix: Restore the agent's session database or its permissions, or delete the worker's session in OpenClaw.
deny contains lib.reason(rego.metadata.rule(), input.session.problem) if {
	confined
	input.session.problem != ""
}

# METADATA
# title: The worker's session leaves the sandbox on
# description: A session stored for this card can turn the agent's sandbox off.
# custom:
#   id: session-sandbox-on
#   code: sandbox.off
#   stage: confinement
#   step: 101
#   fix: Delete the worker's session in OpenClaw, or clear its sandbox override.
deny contains lib.reason(rego.metadata.rule(), "the worker's stored session turns the sandbox off") if {
	confined
	input.session.sandboxMode == "off"
}

# METADATA
# title: The worker's session does not borrow a sandbox
# description: A session whose sandbox is required runs in one that belongs to its creator, not to this worker.
# custom:
#   id: session-sandbox-own
#   code: sandbox.shared
#   stage: confinement
#   step: 121
#   fix: Delete the worker's session in OpenClaw, so that dispatch makes a new one.
deny contains lib.reason(rego.metadata.rule(), "the worker's stored session uses its creator's sandbox") if {
	confined
	input.session.sandbox == "required"
}

# METADATA
# title: The worker's session keeps commands in the sandbox
# description: A session stored for this card can name another exec host, or a node.
# custom:
#   id: session-exec-in-sandbox
#   code: sandbox.exec_override
#   stage: confinement
#   step: 151
#   fix: Delete the worker's session in OpenClaw, or clear its exec override.
deny contains lib.reason(rego.metadata.rule(), sprintf("the worker's session sends commands to %s", [route])) if {
	confined
	some route in session_routes
}
