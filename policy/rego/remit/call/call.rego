# METADATA
# title: The gate on tool calls
# description: Decides whether a card's worker may make a tool call, and whether it may go on at all.
# schemas:
#   - input: schema.call.data
package remit.call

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
	"allow": [input.version, input.verdict.allow, count(deny)] == [1, true, 0],
	"revoked": revoked,
	"givenUp": given_up,
	"report": false,
	"beyond": beyond,
	"paths": protected_paths,
	"reasons": lib.ordered(deny),
}

reports if {
	input.call.tool in {
		"workboard_heartbeat", "workboard_complete", "workboard_block", "workboard_release",
		"workboard_comment", "workboard_proof", "workboard_worker_log", "workboard_protocol_violation",
	}
	input.call.card == input.began.id
}

reports if isolated_script

writes if input.call.class == "write"

# Claude's own editing tools, and those that save what a paired machine gives or send a file to one.
writes if input.call.tool in {"multi_edit", "notebook_edit", "nodes", "file_write"}

# Whether the call could act outside the run's folder, which is what unrestricted authority is for.
default beyond := false

beyond if {
	not input.run.sandboxed
	not input.call.class in {"none", "read", "write", "card", "move"}
}

beyond if {
	some path in input.call.paths
	not lib.within(input.run.folder, path)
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

# METADATA
# title: Text and work go to no wider authority
# description: >-
#   What a worker writes on a card, or sends to a session, becomes part of another worker's prompt. So does a finished
#   card, for its children and the other cards of its agent. Moving a card can start it.
# custom:
#   id: call-does-not-escalate
#   code: call.escalates
#   step: 3
#   fix: Leave that card or session alone. If your work needs it, block your card and say why.
deny contains lib.reason(rego.metadata.rule(), message) if {
	some target in input.call.targets
	wider(target)
	message := sprintf("%s %s has wider authority than you", [target.kind, target.id])
}

wider(target) if {
	input.run.authority.kind == "restricted"
	not within_authority(target.authority)
}

# A run that may have any folder can still be shut in, and then gains by a worker that is not.
wider(target) if {
	input.run.confined
	target.authority.kind != "restricted"
	not target.sandboxed
	true in {target.agent != input.run.agent, target.steered}
}

within_authority(authority) if {
	authority.kind == "restricted"
	authority.writable in {false, input.run.authority.writable}
	every root in authority.roots {
		lib.within_any(input.run.authority.roots, root)
	}
}
