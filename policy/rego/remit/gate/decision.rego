# METADATA
# title: The dispatch gate
# description: >-
#   Decides whether a Workboard card may start a worker. The rules are in the packages below this one. remit asks each
#   of those by itself, with only the facts that it reads, and comes to the same decision.
# schemas:
#   - input: schema.gate.data
package remit.gate

import data.remit.access
import data.remit.gate.card
import data.remit.gate.standing
import data.remit.gate.worker
import data.remit.lib

# METADATA
# description: The verdict, with every reason for it.
# entrypoint: true
decision := {
	"allow": allow,
	"authority": authority,
	"caller": standing.caller_authority,
	"cwd": folder_answer.cwd,
	"reasons": lib.ordered(denials),
	"warnings": lib.ordered(union({part.warn | some part in answers})),
	"stages": union({part.stages | some part in answers}),
} if {
	complete
} else := {
	"allow": false,
	"authority": access.nothing,
	"caller": access.nothing,
	"cwd": "",
	"reasons": lib.ordered(malformed),
	"warnings": [],
	"stages": [],
}

default allow := false

allow if {
	complete
	readable
	count(denials) == 0
}

denials := union({part.deny | some part in answers})

# The operator's rules may use these three.
authority := standing.authority

confined if is_confined

target := card.target

is_confined := value if {
	value := worker.confined with input as worker_facts
}

# A rule that reads a missing key does not fire, so the shape is proved before any rule counts.
well_formed if {
	[fits, _] := json.match_schema(input, data.remit.schema.gate)
	fits
	input.version == 1
}

# METADATA
# title: The facts are complete
# description: >-
#   The policy's input must match its schema and version. A missing fact would otherwise silence the
#   rule that reads it.
# custom:
#   id: facts-complete
#   code: input.invalid
#   stage: input
#   step: 0
#   fix: Build the input with the same version of remit as the policy.
malformed contains lib.reason(rego.metadata.rule(), "the facts do not match version 1 of the policy's input") if {
	not complete
}

complete if {
	well_formed
	count(answers) > 0
}
