# METADATA
# description: An unrestricted card needs a valid approval.
package custom.gate.needs_approval

import data.remit.gate

deny contains {
	"code": "custom.needs_approval",
	"message": sprintf("the worker would be unrestricted, and the card's approval is %s", [input.card.approval.state]),
	"fix": "Narrow the card, or read it and run `remit approve` on it.",
} if {
	gate.authority.unrestricted
	input.card.approval.state != "valid"
}
