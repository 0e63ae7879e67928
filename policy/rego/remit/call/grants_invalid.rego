package remit.call

import data.remit.lib

# METADATA
# title: The grants file has no mistake
# description: >-
#   While the grants file has a mistake, the calls of every agent that it binds, or might be meant to bind, are refused.
#   No card is blocked and no run is ended, and a worker can still report on its card.
# custom:
#   id: grants-readable
#   code: grants.invalid
#   step: 1
#   fix: Tell your operator, who must correct the file. Then try again.
deny contains lib.reason(rego.metadata.rule(), input.run.grantsProblem) if {
	input.run.grantsProblem != ""
	input.call.tool != ""
}
