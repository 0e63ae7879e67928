# METADATA
# description: No worker runs with unrestricted authority, whoever dispatches it.
package custom.gate.no_unrestricted

import data.remit.gate

deny contains {
	"message": "the worker would have unrestricted authority",
	"fix": "Narrow the card with `remit workboard narrow CARD`, or dispatch it as operator.write.",
} if {
	gate.authority.unrestricted
}
