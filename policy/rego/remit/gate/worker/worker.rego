# METADATA
# description: The part of the gate on the worker's settings, which the cards of one agent mostly share.
package remit.gate.worker

import data.remit.access

answer := {"deny": deny, "warn": warn, "stages": stages, "derived": derived}

derived := {"confined": confined, "unconfined": unconfined, "sandboxed": sandboxed, "kernel": on_kernel}

stages contains "confinement" if confined

stages contains "engine" if {
	confined
	sandboxed
	backend_confines
}

stages contains "kernel" if on_kernel

default on_kernel := false

on_kernel if access.workers_on_kernel(input.sandbox)

default confined := false

# The rules of confinement are about a container, and their cures would take an agent from the kernel.
confined if {
	input.derived.needsConfinement
	input.agent.id != ""
	not on_kernel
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
