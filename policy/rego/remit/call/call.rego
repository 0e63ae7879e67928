# METADATA
# title: The gate on tool calls
# description: Decides whether a session may make a tool call, and whether a card's worker may go on at all.
# schemas:
#   - input: schema.call.data
package remit.call

import data.remit.access
import data.remit.lib

# METADATA
# description: The verdict on an input that may come from anywhere.
# entrypoint: true
default decision := {"allow": false, "revoked": false, "report": false, "reasons": [{
	"code": "input.invalid",
	"message": "the facts do not match version 1 of the policy's input",
	"fix": "Build the input with the same version of remit as the policy.",
}]}

decision := judged if {
	json.match_schema(input, data.remit.schema.call)[0] == true
}

judged := {"allow": true, "revoked": false, "report": true, "reasons": []} if {
	input.version == 1
	reports
} else := {
	"allow": allow,
	"revoked": revoked,
	"givenUp": given_up,
	"report": false,
	"beyond": beyond,
	"writes": writes,
	"paths": (protected_paths | {file.path | some file in outside_files}),
	"wanted": wanted,
	"exits": {kind | some kind in refused_exits},
	"reasons": lib.ordered(deny),
}

default allow := false

allow if {
	input.version == 1
	admitted
	count(deny) == 0
}

# Such a session has no claim to lose, nothing to report on, and no verdict of the gate.
without_card if {
	input.began.id == ""
	input.began.state == "none"
}

admitted if without_card

admitted if input.verdict.allow

reports if {
	not without_card
	input.call.entry.reports
	input.call.card == input.began.id
}

reports if isolated_script

# Whether the call could act outside the run's folder, which is what unrestricted authority is for.
default beyond := false

beyond if {
	not input.run.sandboxed
	not input.call.class in access.bounded_classes
}

beyond if {
	some file in input.call.files
	file.opened
	not access.may_open([{"path": input.run.folder, "writable": true, "delegated": false}], false, file)
}

# METADATA
# title: The gate still allows the card
# description: The call is refused with each code of `remit check` that would now deny the card.
# custom:
#   id: gate-still-allows
#   code: any code of the gate
#   step: 2
#   fix: You cannot cure this. Block your card with workboard_block, and give this code as the reason.
deny contains object.union(lib.reason(rego.metadata.rule(), "your card may no longer run"), {"code": code}) if {
	count(revocations) == 0
	some code in input.verdict.codes
}
