# METADATA
# description: >-
#   The part of the gate on the card's folder and the operator's grants. It is asked if there is such a file, or the
#   card's agent is on the back end remit.
package remit.gate.grants

import data.remit.access
import data.remit.lib

answer := {"deny": deny, "warn": warn, "stages": stages}

stages contains "grants"

stages contains "approval" if agent.grants.requireApproval

agent := access.as_walled(input.grants.agent) if {
	input.grants.kernel
	input.grants.agent.grants.problem == ""
} else := input.grants.agent

folder := input.grants.folder

model := {"gateway": {"grants": input.grants.shared}}

# regal ignore:with-outside-test-context
gives(worker, path, write) if access.gives(worker, path, write) with input as model

# regal ignore:with-outside-test-context
sealed(path) if access.write_protected(path) with input as model

may_read if gives(agent, folder, false)

could_write if input.derived.authority.unrestricted

could_write if input.derived.authority.writable

default option := "--read"

option := "--write" if {
	could_write
	not sealed(folder)
}

# A first entry would take away all else that the agent has.
default keep := " --keep"

keep := "" if agent.grants.listed

line := sprintf("grant %s %s %s%s --for 2h", [agent.id, option, input.grants.folderWord, keep])

# METADATA
# title: The grants give the card's folder
# description: >-
#   A card gives its worker no more than its agent's grants do. If the grant ends while the worker runs, its calls in
#   that folder are refused, and the run goes on. On the back end `remit`, reading alone is not enough.
# custom:
#   id: folder-granted
#   code: path.ungranted
#   stage: grants
#   step: 212
#   fix: Point the card at its agent's workspace, or grant the folder.
deny contains lib.ending_in(object.union(lib.reason(rego.metadata.rule(), ungranted), other_way), line) if folder != ""

ungranted := sprintf("the grants of agent %s do not give %s", [agent.id, folder]) if {
	not may_read
} else := only_reading if {
	input.grants.kernel
}

# A grant alone would not do, since OpenClaw starts a sandboxed worker only in its workspace.
default other_way := {}

other_way := {"fix": "Make it a scratch card that names the folder in its notes, and grant the folder."} if {
	input.grants.kernel
}

only_reading := sprintf("the grants let agent %s only read %s", [agent.id, folder]) if {
	option == "--write"
	may_read
	not gives(agent, folder, true)
}

# METADATA
# title: The grants let the worker write its folder
# description: The worker can start and read there, but its writes will be refused.
# custom:
#   id: folder-granted-to-write
#   code: path.read_only
#   stage: grants
#   step: 213
#   fix: If the work needs to write there, grant that.
warn contains lib.ending_in(lib.reason(rego.metadata.rule(), only_reading), line) if {
	folder != ""
	not input.grants.kernel
}

# METADATA
# title: The grants file has no mistake
# description: The card may start, but its worker can only report on it until the file is corrected.
# custom:
#   id: grants-sound
#   code: grants.invalid
#   stage: grants
#   step: 214
#   fix: Correct the file.
warn contains lib.reason(rego.metadata.rule(), agent.grants.problem) if agent.grants.problem != ""
