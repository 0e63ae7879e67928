# METADATA
# description: >-
#   An unrestricted card of any agent needs a valid approval. For single agents, `requireApproval: true` in the grants
#   does the same with no rule.
package custom.gate.needs_approval

import data.remit.gate

deny contains {
	"code": "custom.needs_approval",
	"message": sprintf("the worker would be unrestricted, and the card's approval is %s", [input.card.approval.state]),
	"fix": sprintf("Narrow the card, or read and approve it with `%s`.", [command]),
} if {
	gate.authority.unrestricted
	input.card.approval.state != "valid"
	installation := object.get(input, ["shell", "installation"], "")
	command := sprintf("%sremit approve %s --for 1d --reason 'It needs the host'", [installation, input.card.id])
}
