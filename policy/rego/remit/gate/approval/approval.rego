# METADATA
# description: The part of the gate on the cards of an agent whose entry in the grants requires an approval.
package remit.gate.approval

import data.remit.lib

answer := {"deny": deny, "warn": set(), "stages": set()}

lacking := {
	"none": "it has no approval",
	"expired": "its approval has expired",
	"changed": "something has changed since its approval",
}

# METADATA
# title: An unrestricted card is approved
# description: >-
#   With `requireApproval: true` in an agent's entry of the grants, its unrestricted cards wait for a person's approval.
#   Approving a card that the plugin blocked only for this makes it ready again.
# custom:
#   id: card-approved
#   code: approval.required
#   stage: approval
#   step: 215
#   fix: Narrow the card, or read and approve it.
deny contains lib.ending_in(lib.reason(rego.metadata.rule(), message), line) if {
	input.derived.authority.unrestricted
	state := input.card.approval.state
	state != "valid"
	message := sprintf("the card is unrestricted, and %s", [object.get(lacking, state, state)])
	line := sprintf("approve %s --for 1d --reason 'It needs the host'", [input.grants.cardWord])
}
