# METADATA
# description: The part of the gate on the worker's settings, which the cards of one agent mostly share.
package remit.gate.worker

import data.remit.access

answer := {"deny": deny, "warn": warn, "stages": stages, "derived": derived}

derived := {"confined": confined, "unconfined": unconfined, "sandboxed": sandboxed}

stages contains "confinement" if confined

stages contains "engine" if {
	confined
	sandboxed
	backend_confines
}

default confined := false

confined if {
	input.derived.needsConfinement
	input.agent.id != ""
}

default unconfined := false

unconfined if {
	input.derived.unrestricted
	input.agent.id != ""
}

default sandboxed := false

sandboxed if {
	access.sandboxes_workers(input.sandbox)
	input.session.sandboxMode != "off"
}
