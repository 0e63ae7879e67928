# METADATA
# description: The part of the gate that works out a card's authority, and whether its worker must be confined.
package remit.gate.standing

import data.remit.access

answer := {"deny": deny, "warn": warn, "stages": stages, "derived": derived}

derived := {"authority": authority, "confined": confined, "unconfined": unconfined, "sandboxed": sandboxed}

stages contains "authority" if readable

stages contains "confinement" if confined

readable if {
	input.config.problem == ""
	input.card.problem == ""
}

# A restricted card must prove its confinement. That is judged even where its authority has already
# failed, so that one run names every cause.
default confined := false

confined if {
	readable
	not authority.unrestricted
	not unknown_authority
	input.agent.id != ""
}

default unconfined := false

unconfined if {
	authority.unrestricted
	input.agent.id != ""
}

default sandboxed := false

sandboxed if {
	access.sandboxes_workers(input.sandbox)
	input.session.sandboxMode != "off"
}
