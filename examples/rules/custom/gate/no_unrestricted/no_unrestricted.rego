# METADATA
# description: No worker runs with unrestricted authority, whoever dispatches it.
package custom.gate.no_unrestricted

import data.remit.gate

deny contains {
	"message": "the worker would have unrestricted authority",
	"fix": "Save the card's workspace again as operator.write, or dispatch it as that.",
} if {
	gate.authority.unrestricted
}
